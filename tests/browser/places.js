/* Naming a place, linking to it, and following what leads there. */
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { annotate, corpus, heading, listingOf, movesOf, squeeze } = require('./support.js');

/* Three are named refine, and the last two are of one size, 0x1f. */
function openNamesakes(page) {
	return page.open([page.write('listing', listingOf('pump', movesOf(0x1000, 'operands_end_in_address', 20) +
		movesOf(0x2000, 'refine', 4) + movesOf(0x3000, 'refine', 10) + movesOf(0x4000, 'refine', 10) +
		movesOf(0x5000, 'drain', 4)))]);
}

const where = async page => squeeze(await page.text('#where'));
const hashBecomes = (tab, hash) => tab.until(wanted => location.hash === wanted, hash);

module.exports = {
	async namesakes_are_told_apart(page, tab) {
		await openNamesakes(page);
		assert.deepEqual(await page.texts('#functions .which'), ['0x2000/0xd', '0x3000/0x1f', '0x4000/0x1f']);
		await page.enter('f', 'refine+0x6/0xd');
		assert.equal(await where(page), 'refine+0x6 0x2006');
		assert.equal(await page.text('#message'), '');
		await page.enter('f', 'refine+0x6/0x1f');
		assert.equal(await where(page), 'refine+0x6 0x3006');
		assert.equal(await page.text('#message'), '2 functions fit; this is 0x3000/0x1f');
		for (const address of ['0x2003', '0x3003', '0x4003']) {
			await page.enter('f', address);
			await tab.open(await tab.run(() => location.href));
			assert.equal(await where(page), `refine+0x3 ${address}`);
			assert.equal(await page.text('#message'), '');
		}
	},

	async the_list_puts_likely_names_first_and_shortens_long_ones(page) {
		const long = `A<${'long, '.repeat(20)}int>::run(int)`;

		await page.open([page.write('listing', listingOf('pump', movesOf(0x1000, '__pfx_drain', 2) +
			movesOf(0x2000, 'drain', 2) + movesOf(0x3000, long, 2)))]);
		assert.deepEqual(await page.texts('#functions .name'), ['__pfx_drain', 'drain', 'A<...>::run']);
		await page.enter('f', 'dra');
		await page.isAt('drain+0x0');
		await page.enter('f', 'A<...>::run+0x3');
		await page.isAt(`${long}+0x3`);
	},

	async a_place_that_does_not_fit_is_told_of(page, tab) {
		await openNamesakes(page);
		await page.enter('f', 'add+0x1c/0x40');
		assert.equal(await page.text('#message'), 'add is not in this page');
		assert.equal(await page.focused(), 'filter');
		await tab.press('Escape');
		for (const [text, why] of [
			['drain+0x3/0x40f', 'The size is 0xd here, not 0x40f'], ['drain+0x3/0xc', 'The size is 0xd here, not 0xc'],
			['drain+0xd', '+0xd is past the end, at +0xd'], ['drain+0x4', '+0x4 is inside the instruction at +0x3'],
			['0x5004', '+0x4 is inside the instruction at +0x3'],
		]) {
			await page.enter('f', text);
			assert.equal(await page.text('#message'), `${why}; is this from another build?`);
			await tab.open(`${page.url}#${text}`);
			assert.equal(await page.text('#message'), `${why}; is this from another build?`);
		}
	},

	async places_of_gdb_objdump_and_perf_are_found(page) {
		const method = 'pump::drain(void (*)(int), long) const';

		await page.open([page.write('listing', listingOf('pump', movesOf(0x1000, 'first', 2) +
			movesOf(0x5000, 'drain', 12) + movesOf(0x6000, method, 4) + movesOf(0x7000, 'operator+(a, b)', 4)))]);
		for (const [place, ...texts] of [
			['drain+0x1e 0x501e', '<drain+0x1e>', 'drain+30', '<drain+30>', 'drain + 30 in section .text',
			 '0x55555555901e <drain+30>:\tmov %rax,%rbx', '=> 0x000000000000501e <+30>:\tmov %rax,%rbx',
			 'jne    501e <drain+0x1e>', '#1  0x000000000000501e in drain (n=1) at pump.c:3', '    501e:\t48 89 c3 \tmov',
			 'pump 858 [001]  2889.249760:  1000 cycles:  55d91ca7501e drain+0x1e (/opt/pump/pump)',
			 '\t    55d91ca7501e drain+0x1e (inlined)', 'c++ 858 2889.2: 1000 cycles: 501e drain (/opt/pump)'],
			['drain+0x0 0x5000', '<drain>', '0000000000005000 <drain>:', 'pump 8 1.5: 55d91ca7501e drain (/opt/pump)'],
			[`${method}+0x3 0x6003`, `<${method}+3>`, `pump 8 1.5: 55d91ca76003 ${method}+0x3 (/opt/pump)`,
			 'pump 8 1.5: 55d91ca76003 pump::drain+0x3 (/opt/pump)'],
			['operator+(a, b)+0x6 0x7006', '<operator+(a, b)+6>', '55d91ca77006 operator++0x6 (/opt/pump)'],
		]) {
			for (const text of texts) {
				await page.enter('f', 'first+0x3');
				await page.enter('f', text);
				assert.equal(await where(page), place, text);
				assert.equal(await page.text('#message'), '', text);
			}
		}
		await page.enter('f', 'pump 8 1.5: 55d91ca7501e spill+0x1e (/opt/pump)');
		assert.equal(await page.text('#message'), 'spill is not in this page');
	},

	async back_takes_a_warning_and_a_filter_with_it(page, tab) {
		const filter = () => tab.run(() => document.querySelector('#filter').value);

		await openNamesakes(page);
		await page.enter('f', 'drain+0x4');
		assert.match(await page.text('#message'), /inside the instruction/);
		await tab.run(() => history.back());
		await page.isAt('operands_end_in_address+0x0');
		assert.deepEqual([await page.text('#message'), await filter(), await page.text('#tally')], ['', '', '5 functions']);
		await tab.run(() => history.forward());
		await page.isAt('drain+0x3');
		assert.deepEqual([await filter(), await page.text('#tally')], ['drain+0x4', '1 of 5 functions']);
	},

	async lines_of_an_oops_and_addresses_are_found(page) {
		await openNamesakes(page);
		for (const text of [
			'RIP: 0010:drain+0x6/0xd', 'pc : drain+0x6/0x10', '[   12.345678]  ? drain+0x6/0xd [pump]', '5006', '0x5006',
			'Krnl PSW : 0704c00180000000 0000000000005006 (drain+0x6/0xd)', 'RIP: 0010:0x5006', '[<0000000000005006>]',
		]) {
			await page.enter('f', '0x1000');
			await page.enter('f', text);
			assert.equal(await where(page), 'drain+0x6 0x5006', text);
			assert.equal(await page.text('#message'), '', text);
		}
	},

	async the_url_follows_the_selected_row(page, tab) {
		await page.openProfile();

		const entries = await tab.run(() => history.length);

		await tab.press('Tab');
		await hashBecomes(tab, '#checksum+0x25');
		await tab.click('#code .mnemonic', 'js');
		await hashBecomes(tab, '#checksum+0x19');
		assert.equal(await tab.run(() => history.length), entries);
	},

	async the_page_opens_at_the_marked_row(page, tab) {
		const dump = (name, mark) => `Dump of assembler code for function ${name}:\n` +
			`   0x0000000000401000 <+0>:\tmov    %rdi,%rax\n${mark} 0x0000000000401003 <+3>:\txor    %rdi,%rax\n` +
			'   0x0000000000401006 <+6>:\tret\nEnd of assembler dump.\n';
		const words = ['--arch=x86_64', page.write('paste', dump('a', '  ') + dump('b', '=>').replaceAll('401', '402'))];

		await page.open(words);
		await page.isAt('b+0x3');
		assert.equal(await page.selected(), '=> xor %rdi,%rax');
		await tab.press('Control+a');
		assert.equal(await page.copied(), annotate('--function=b', ...words));
	},

	async a_recording_shows_the_file_of_each_function(page, tab) {
		const recorded = (...words) => execFileSync('bash', [
			'-c', '. tests/lib.sh; . tests/recording.sh; cd "$0"; rm -rf bin; record; xanno annotate "$@" data',
			page.folder, ...words], { cwd: corpus('..'), encoding: 'utf8', stdio: 'pipe' });

		await tab.open(`file://${page.write('page.html', recorded('--format=html', '--all'))}`);
		assert.equal(await page.text('#title'), '3 files');
		assert.deepEqual((await page.rows('#functions .function')).slice(0, 2), ['40.00 f3 pump', '25.00 0x3000 libspin.so']);
		await tab.press('Control+a');
		assert.equal(await page.copied(), recorded('--top=1'));
		await tab.click('#functions .function', 'libspin.so');
		await tab.click('#code .call .link');
		await page.isAt('0x1000+0x0');
		assert.match(await page.text('#facts'), /\/libspin\.so/);
	},

	async a_return_leads_to_the_caller(page, tab) {
		/* b jumps on and on, and its last jump is a tail call of c. */
		const jumps = count => Array.from({ length: count }, (_, at) => {
			const next = at + 1 < count ? `${(0x2002 + 2 * at).toString(16)} <b+0x${(2 * at + 2).toString(16)}>` : '3000 <c>';

			return `    ${(0x2000 + 2 * at).toString(16)}:\teb 00 \tjmp    ${next}\n`;
		}).join('');

		for (const count of [3, 60]) {
			await page.open([page.write('listing', listingOf('pump', `${heading(0x1000, 'a')}    1000:\t90 \tnop\n` +
				'    1001:\te8 00 00 00 00 \tcall   2000 <b>\n    1006:\tc3 \tret\n\n' +
				`${heading(0x2000, 'b')}${jumps(count)}\n${movesOf(0x3000, 'c', 0)}`))]);
			await tab.press('ArrowDown', ...Array(count + 1).fill('Enter'));
			await page.isAt('c+0x0');
			await tab.press('Enter');
			await page.isAt('a+0x1');
			await tab.press('End', 'Enter');
			assert.equal(await page.text('#message'), 'No call was followed to get here');
		}
	},

	async enter_takes_the_cases_of_a_table_in_turn(page, tab) {
		await page.open([corpus('x86_64/names/object')]);
		await page.enter('f', 'route+0x1a');
		assert.equal(await page.selected(), '→ jmp *%rax # to 20 28 30 38 40 50 60 70 ...');
		for (const [at, offset] of ['20', '28', '30'].entries()) {
			await tab.press('Enter');
			await page.isAt(`route+0x${offset}`);
			assert.match(await page.text('#message'), new RegExp(`^Case ${at + 1} of 1\\d;`));
			await tab.press('Backspace');
			await page.isAt('route+0x1a');
		}
		await tab.click('#code .note .link', '60');
		await page.isAt('route+0x60');
		await tab.press('Backspace');
		await page.isAt('route+0x1a');
	},

	async enter_takes_a_static_key_and_a_return_thunk(page, tab) {
		await page.open([corpus('x86_64/static-key/object')]);
		await tab.press('ArrowDown');
		assert.equal(await page.selected(), 'nop # or c');
		await tab.press('Enter');
		await page.isAt('pump+0xc');
		await tab.press('ArrowUp', 'Enter');
		assert.equal(await page.text('#message'), 'No call was followed to get here');
	},

	async enter_follows_a_callee_through_its_slot(page, tab) {
		const source = page.write('a.c', 'int drain(int), absent(int);\n' +
			'int pump(int n) { return absent(drain(n)); }\nint drain(int n) { return n + 1; }\n');

		for (const flags of [['-fno-plt'], []]) {
			execFileSync('gcc', ['-O2', '-fPIC', '-shared', ...flags, '-o', `${source}.so`, source]);
			await page.open(['--function=pump', '--function=drain', `${source}.so`]);
			await page.enter('f', 'pump');
			await tab.click('#code .link');
			await page.isAt('drain+0x0');
			await page.enter('/', 'absent');
			await tab.press('Enter');
			assert.equal(await page.text('#message'), 'absent is not in this page');
		}
	},
};
