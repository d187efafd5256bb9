/* Searching the code. */
'use strict';

const assert = require('node:assert/strict');
const { corpus, heading, listingOf, movesOf } = require('./support.js');

module.exports = {
	async search_goes_through_every_function(page, tab) {
		await page.openProfile();
		await tab.press('/', ...'XOR  %', 'Enter');
		await page.isAt('fold+0x7');
		assert.deepEqual(await page.texts('mark'), ['xor ', '%']);
		await tab.press('n');
		await page.isAt('checksum+0x2');
		await tab.press('N');
		await page.isAt('fold+0x7');
		await page.enter('/', 'words < 0');
		assert.equal(await page.text('#message'), 'Nothing matches "words < 0"');
		await tab.press('Escape', 's');
		assert.deepEqual(await page.texts('mark'), []);
		await page.enter('/', 'words < 0');
		assert.equal(await page.selected(), 'if (*words < 0)');
	},

	async search_counts_all_matches_and_says_when_it_wraps(page, tab) {
		const says = text => tab.until(wanted => document.querySelector('#message').textContent === wanted, text);

		await page.open([page.write('listing', listingOf('pump',
			movesOf(0x1000, 'a', 2) + movesOf(0x2000, 'b', 0) + movesOf(0x3000, 'c', 1)))]);
		await page.enter('/', 'mov');
		await says('Match 2 of 3, in 2 functions');
		for (const [key, text] of [
			['n', 'Match 3 of 3'], ['n', 'Wrapped round to the start. Match 1 of 3'],
			['N', 'Wrapped round to the end. Match 3 of 3'], ['N', 'Match 2 of 3'],
		]) {
			await tab.press(key);
			await says(`${text}, in 2 functions`);
		}
		await tab.press('O', 'O');
		await page.enter('/', '3');
		await says('Match 2 of 2, in 2 functions');
		await tab.press('@', 'N');
		await says('Match 2 of 3, in 2 functions');
	},

	async search_finds_addresses_where_they_are_shown(page, tab) {
		await page.open([page.write('listing', listingOf('pump', movesOf(0x401000, 'a', 2) + movesOf(0x402000, 'b', 4)))]);
		await page.enter('/', '402006');
		assert.match(await page.text('#message'), /^Nothing matches/);
		await tab.press('Escape', 'o');
		for (const [text, place] of [['402006', 'b+0x6'], ['0x401003', 'a+0x3'], ['402009: mov', 'b+0x9']]) {
			await page.enter('/', text);
			await page.isAt(place);
		}
		assert.deepEqual(await page.texts('mark'), ['402009:', 'mov']);
	},

	async search_ignores_blanks_beside_punctuation(page) {
		await page.open(['--arch=arm64', page.write('listing',
			`${heading(0, 'a')}   0:\td65f03c0 \tret\n\n${heading(4, 'b')}   4:\tf9400401 \tldr\tx1, [x0, #8]\n`)]);
		for (const text of ['[x0,#8]', '[ x0 , #8 ]']) {
			await page.enter('f', 'a');
			await page.enter('/', text);
			await page.isAt('b+0x0');
			assert.deepEqual(await page.texts('mark'), ['[x0, #8]']);
		}
		await page.enter('/', 'ldrx1');
		assert.match(await page.text('#message'), /^Nothing matches/);
	},

	async search_finds_notes(page) {
		await page.open([corpus('x86_64/names/object')]);
		await page.enter('f', 'route');
		await page.enter('/', '# "spilt');
		await page.isAt('spill+0x3');
	},

	async search_scrolls_sideways_to_a_match(page) {
		await page.open([page.write('listing', listingOf('pump',
			`${heading(0x1000, 'a')}    1000:\te8 00 00 00 00 \tcall   2000 <${'long_'.repeat(80)}needle>\n`))]);
		for (const text of ['needle', 'call']) {
			await page.enter('/', text);

			const mark = await page.box('mark'), code = await page.box('#code');

			assert(mark.left >= code.left && mark.right <= code.right, text);
		}
	},

	async a_search_is_one_step_of_the_history(page, tab) {
		const body = Array.from({ length: 70 }, (_, at) => movesOf(0x1000 + 16 * at, `f${at}`, 1));

		await page.open([page.write('listing', listingOf('pump', body.join('')))]);
		await page.enter('/', 'ret');
		await tab.press(...'n'.repeat(60));
		await page.isAt('f60+0x3');
		await tab.press('Backspace');
		await page.isAt('f0+0x0');
	},
};
