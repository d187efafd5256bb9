/* The page says what the input says, as text, and asks for nothing. */
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { annotate, corpus, heading, listingOf, squeeze } = require('./support.js');

const HOSTILE = [
	'</script><script>window.ran=1</script>', '<!--<script>', 'a<img/src=x/onerror=window.ran=1>',
	'"quoted\'`${window.ran=1}`\\', 'line\u2028break\u2029', '&lt;&amp;%20#?', '__proto__',
];

/* The reader replaces the line and paragraph separators, as it does control characters. */
const SHOWN = HOSTILE.map(name => name.replace(/[\u2028\u2029]/g, '\ufffd'));

async function agreesWithText(page, tab, listing, flags) {
	const functions = annotate(...flags, listing).trimEnd().split('\n\n');

	await page.open([...flags, listing], { height: 4000, width: 900 });
	await tab.press('j'); /* which also hides the marks of fused pairs */
	for (const text of functions) {
		const [title, ...rows] = text.split('\n');

		assert.equal(`${await page.text('#name')}:`, title);
		assert.deepEqual(await page.rows(), rows.map(squeeze));
		await tab.press('Escape', 'ArrowDown', 'Enter');
	}
}

module.exports = {
	async rows_agree_with_the_text_format(page, tab) {
		for (const arch of ['x86_64', 'arm64', 's390', 'alpha'])
			for (const flags of [[], ['--raw'], ['--full-addr', '--jump-counts', '--labels=calls']])
				await agreesWithText(page, tab, corpus(`${arch}/flow/gnu-2.40.objdump`), flags);
	},

	async hostile_names_and_source_stay_text(page, tab) {
		const at = index => 0x1000 + 16 * index;
		const body = HOSTILE.map((name, index) => {
			const next = (index + 1) % HOSTILE.length;

			return `${heading(at(index), name)}/src/a"<b>.c:7\n\tputs("${name}");\n` +
				`    ${at(index).toString(16)}:\te8 00 00 00 00       \tcall   ` +
				`${at(next).toString(16)} <${HOSTILE[next]}>\n\n`;
		});
		const samples = page.write('samples', ` pump 8 1.0: 1 <b>x: 1000 ${HOSTILE[0]}+0x0 (/opt/<i>&.so)\n`);

		await page.open(['--source', '--all', '--samples', samples,
				 page.write('listing', listingOf('<i>&.so', body.join('')))]);
		assert.deepEqual(await page.texts('#functions .name'), SHOWN);
		assert.equal(await page.text('#title'), '<i>&.so');
		assert.equal(await page.text('#titles .heat'), '<b>x');
		for (const name of SHOWN) {
			await page.isAt(`${name}+0x0`);
			assert.match(await page.text('#where'), /a"<b>\.c:7$/);
			assert.deepEqual(await page.texts('.source'), [`\tputs("${name}");`]);
			await tab.press('Enter');
		}
		for (const name of SHOWN.slice(1)) {
			await page.enter('/', `puts("${name}`);
			await page.isAt(`${name}+0x0`);
			await tab.open(await tab.run(() => location.href));
			await page.isAt(`${name}+0x0`);
			await page.enter('f', HOSTILE[0]);
			await page.isAt(`${HOSTILE[0]}+0x0`);
		}
		assert.deepEqual(await page.texts('img, b, i'), []);
		assert.equal(await tab.run(() => 'ran' in window), false);
	},

	async relocated_calls_are_followed_by_name(page, tab) {
		const call = (at, symbol) => `   ${at}:\te8 00 00 00 00       \tcall   ${at + 5} <a+0x5>\n` +
			`\t\t\t${at + 1}: R_X86_64_PLT32\t${symbol}\n`;
		const two = name => `\nDisassembly of section .text.${name}:\n\n${heading(0, name)}` +
			'   0:\t90                   \tnop\n   1:\tc3                   \tret\n';

		await page.open([page.write('listing', listingOf('pump.o', heading(0, 'a') + call(0, 'c-0x4') +
			call(10, '.text.b-0x3') + call(20, 'printk-0x4') + two('b') + two('c')))]);
		for (const place of ['c+0x0', 'b+0x1']) {
			await tab.press('Enter');
			await page.isAt(place);
			await tab.press('Backspace');
			await tab.until(() => document.querySelector('#name').textContent === 'a');
			await tab.press('ArrowDown');
		}
		await tab.press('Enter');
		assert.equal(await page.text('#message'), 'printk is not in this page');
	},

	async files_that_were_not_found_are_listed(page, tab) {
		const data = page.write('perf.data', execFileSync(`${__dirname}/../../scripts/write-recording`, { input: [
			'event cycles', `map 8 550000000000 1000 0 ${corpus('x86_64/names/object')}`,
			'map 8 7f0000000000 1000 0 /gone/<b>.so', 'map 8 7f1000000000 1000 0 /gone/libhot.so',
			'sample 8 5500000003a0 50', 'sample 8 7f0000000000 10', 'sample 8 7f1000000000 40', '',
		].join('\n') }));

		await page.open([data]);
		assert.equal(await page.text('#unread summary'), 'Not shown: 50.00%');
		await tab.click('#unread summary');
		assert((await page.box('#unread li')).height > 0);
		assert.deepEqual(await page.rows('#unread li'),
				 ['40.00% /gone/libhot.so (no such file)', '10.00% /gone/<b>.so (no such file)']);
		await page.openProfile();
		assert.equal((await page.box('#unread')).height, 0);
	},

	async inlined_calls_are_shown_listed_searched_and_copied(page, tab) {
		const object = page.write('pump.o', '');
		const words = ['--function=pump', object];

		execFileSync('gcc', ['-O2', '-g', '-fcf-protection=none', '-c', '-o', object, `${__dirname}/../inlined/pump.c`]);
		await page.open(['--inlines', ...words]);
		assert.match(await page.selected(), / lock\.h:3 in take, from lock\.h:7 in lock, from pump\.c:5$/);
		assert.deepEqual(await page.texts('#frames div'), ['lock.h:3 in take', 'lock.h:7 in lock', 'pump.c:5 in pump']);
		await tab.press('ArrowDown');
		assert.deepEqual(await page.texts('#frames div'), ['pump.c:6 in pump']);
		await page.enter('/', 'in lock');
		await page.isAt('pump+0x0');
		assert.deepEqual(await page.texts('mark'), ['in lock']);
		for (const [key, flags] of [['i', ['--line-numbers']], ['k', []], ['i', ['--inlines']], ['k', []],
					    ['k', ['--inlines']]]) {
			await tab.press(key, 'Control+a');
			assert.equal(await page.copied(), annotate(...flags, ...words));
			assert.equal((await page.box('#frames')).height > 0, flags.includes('--inlines'));
		}
		await page.open(words);
		await tab.press('i');
		assert.match(await page.text('#message'), /no inlined calls here; that takes -g and --inlines/);
	},

	async kernel_addresses_are_exact(page, tab) {
		await page.open([page.write('listing', listingOf('vmlinux',
			`${heading(0xffffffff81000001n, 'a')}ffffffff81000001:\teb 01 \tjmp    ffffffff81000004 <b+0x1>\n\n` +
			`${heading(0xffffffff81000003n, 'b')}ffffffff81000003:\t90 \tnop\nffffffff81000004:\tc3 \tret\n`))]);
		await tab.press('Enter');
		assert.equal(squeeze(await page.text('#where')), 'b+0x1 0xffffffff81000004');
	},

	async a_page_that_is_cut_short_says_so(page, tab) {
		await page.openProfile();
		assert.deepEqual(await tab.run(() => [...document.scripts].filter(each => each.offsetHeight)), []);
		page.write('page.html', page.html.slice(0, page.html.lastIndexOf('["7"')));
		await tab.open(page.url);
		assert.equal(await page.text('#tally'), 'Cut short after 1 function');
		await page.isAt('checksum+0x12');
	},

	async a_page_with_no_function_says_so(page, tab) {
		await page.open(['--samples', page.write('samples', ' a 8 1.0: 1 cycles: 10 other+0x0 (/bin/a)\n'),
				 corpus('x86_64/profile/gnu-2.40.objdump')]);
		await tab.press('Enter', 'o', 'Tab');
		await tab.click('#switches button');
		assert.equal(await page.text('#name'), 'No function to show');
	},
};
