/* Selecting rows, and what the clipboard then holds. */
'use strict';

const assert = require('node:assert/strict');
const { annotate, corpus, listingOf, movesOf } = require('./support.js');

/* Opens a function of 301 rows, and returns a function that gives some of its lines of text. */
async function openLong(page) {
	const words = ['--labels=all', page.write('listing', listingOf('pump', movesOf(0x1000, 'a', 300)))];
	const rows = annotate(...words).split('\n').slice(1);

	await page.open(words);
	return (first, last) => `${rows.slice(first, last + 1).join('\n')}\n`;
}

const nth = row => `#code [aria-posinset="${row + 1}"] .mnemonic`;

module.exports = {
	async a_copied_function_is_the_text_format(page, tab) {
		const profile = (arch, samples) => ['--function=checksum', '--samples', corpus(`${arch}/profile/${samples}`),
						    corpus(`${arch}/profile/gnu-2.40+source.objdump`)];

		for (const words of [
			profile('x86_64', 'samples'),
			['--source', '--line-numbers', '--jump-counts', '--show=period', ...profile('x86_64', 'samples')],
			['--raw', '--show=samples', ...profile('s390', 'samples')],
			profile('s390', 'samples-branches'),
			['--minmax-cycles', '--full-addr', ...profile('x86_64', 'samples-branches')],
			['--function=route', corpus('x86_64/names/object')],
			['--function=pump', '--labels=calls', corpus('x86_64/static-key/object')],
			['--function=hinted', corpus('x86_64/prefixes/gnu-2.40.objdump')],
		]) {
			await page.open(words);
			await tab.press('Control+a');
			assert.equal(await page.copied(), annotate(...words), words.join(' '));
		}
	},

	async shift_selects_rows_beyond_the_screen(page, tab) {
		const lines = await openLong(page);

		await tab.press('ArrowDown');
		assert.equal(await page.copied(), lines(1, 1));
		await tab.press(...Array(19).fill('Shift+ArrowDown'));
		assert.equal((await page.texts('#code [aria-selected=true]')).length, 20);
		assert.equal(await page.copied(), lines(1, 20));
		await tab.press('Shift+End');
		assert.equal(await page.copied(), lines(1, 300));
		await tab.press('Escape', 'v', 'ArrowUp', 'ArrowUp');
		assert.equal(await page.copied(), lines(298, 300));
		await tab.press('Home');
		await tab.click(nth(5), '', 'Shift');
		assert.equal(await page.copied(), lines(0, 5));
	},

	async a_drag_keeps_the_rows_that_scroll_away(page, tab) {
		const lines = await openLong(page);

		await tab.mouse('down', await tab.pointOf(nth(2), ''));
		await tab.mouse('move', await tab.pointOf(nth(10), ''));
		await page.isAt('a+0x1e');
		await tab.run(() => { document.querySelector('#code').scrollTop = 100 * 20; });
		await page.isAt('a+0x14a');
		await tab.mouse('up', await tab.pointOf(nth(110), ''));
		assert.deepEqual(await page.texts(nth(2)), []);
		assert.equal(await page.copied(), lines(2, 110));
		await tab.click(nth(105));
		assert.equal(await page.copied(), lines(105, 105));
	},

	async words_within_a_row_are_copied_alone(page, tab) {
		await openLong(page);

		const { left, right, top } = await page.box(nth(3));

		await tab.mouse('down', { x: left + 1, y: top + 10 });
		await tab.mouse('move', { x: right - 8, y: top + 10 });
		await tab.mouse('up', { x: right - 8, y: top + 10 });
		assert.equal(await page.copied(), 'mov');
	},

	async rows_that_are_chosen_later_replace_selected_words(page, tab) {
		const lines = await openLong(page);
		const slip = async () => {
			const { left, top } = await page.box(nth(3));

			await tab.mouse('down', { x: left + 1, y: top + 10 });
			await tab.mouse('move', { x: left + 9, y: top + 10 });
			await tab.mouse('up', { x: left + 9, y: top + 10 });
			assert.equal(await tab.run(() => `${getSelection()}`), 'm');
		};

		for (const [choose, first, last] of [
			[() => tab.press('Shift+ArrowDown', 'Shift+ArrowDown'), 3, 5],
			[() => tab.click(nth(8), '', 'Shift'), 3, 8],
			[() => tab.press('v', 'ArrowUp'), 2, 3],
			[() => tab.press('ArrowDown'), 4, 4],
		]) {
			await tab.click(nth(12));
			await slip();
			await choose();
			assert.equal(await page.copied(), lines(first, last));
		}
	},
};
