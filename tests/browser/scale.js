/* Large pages. The tests count the work that is done; the times are printed, and not judged. */
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');

const MOST_ELEMENTS = 2000;

function drawn(tab) {
	return tab.run(() => document.querySelectorAll('body :not(script)').length);
}

/* Runs in the page before its own script. */
function watch() {
	const { parse } = JSON;

	window.parsed = 0;
	JSON.parse = text => {
		window.parsed += text.startsWith('[');
		return parse(text);
	};
	new MutationObserver((_, observer) => {
		if (!document.querySelector('#code .line'))
			return;
		observer.disconnect();
		requestAnimationFrame(() => window.firstRows = performance.now());
	}).observe(document, { childList: true, subtree: true });
}

/* Milliseconds of the page's main thread, which other work on the machine does not add to. */
async function busy(tab) {
	const { metrics } = await tab.send('Performance.getMetrics');

	return 1000 * metrics.find(each => each.name === 'ThreadTime').value;
}

async function timed(tab, work) {
	const start = await busy(tab);

	await work();
	return Math.round(await busy(tab) - start);
}

/* Runs in the page: each frame shows a screen of rows that the last did not. */
async function scrollThrough(frames) {
	const code = document.querySelector('#code');

	for (let frame = 0; frame < frames; frame++) {
		code.scrollTop = code.scrollHeight * frame / frames;
		await new Promise(requestAnimationFrame);
	}
}

module.exports = {
	async libc_opens_and_scrolls(page, tab) {
		const { identifier } = await tab.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${watch})()` });

		page.make(execFileSync('gcc', ['-print-file-name=libc.so.6'], { encoding: 'utf8' }).trim());
		await tab.open(page.url);
		await tab.send('Performance.enable');

		const reading = await timed(tab, async () => {
			await tab.send('Page.reload');
			await tab.until(() => performance.getEntriesByType('navigation')[0]?.type === 'reload' &&
					document.readyState === 'complete');
		});

		await tab.send('Page.removeScriptToEvaluateOnNewDocument', { identifier });

		const headings = [...page.html.matchAll(/class="heading">(.*)<\/script>/g)].map(match => JSON.parse(match[1]));
		const longest = headings.reduce((a, b) => a.count > b.count ? a : b);
		const rows = headings.reduce((sum, each) => sum + each.count, 0);
		const [firstRows, whole] = await tab.run(() => [
			window.firstRows, performance.getEntriesByType('navigation')[0].loadEventEnd].map(Math.round));

		assert(rows > 200e3);
		assert.equal(await page.text('#tally'), `${headings.length.toLocaleString('en')} functions`);
		assert.equal(await tab.run(() => window.parsed), 1);

		await tab.press('f', ...longest.name);

		const opening = await timed(tab, () => tab.press('Enter'));

		await page.isAt(`${longest.name}+0x0`);
		await tab.wheel('#code', 20 * 1000);
		await tab.until(() => document.querySelector('#code [aria-posinset="1010"]'));
		assert(await drawn(tab) < MOST_ELEMENTS);
		await tab.press('End');
		assert.equal((await page.texts(`#code [aria-selected=true][aria-posinset="${longest.count}"]`)).length, 1);

		const screen = await timed(tab, () => tab.run(scrollThrough, 100)) / 100;
		const search = await timed(tab, () => page.enter('/', 'no_such_word'));

		assert.match(await page.text('#message'), /^Nothing matches/);
		assert.equal(await tab.run(() => window.parsed), 2);
		await tab.press('Escape');
		await page.enter('f', 'malloc');
		assert.match(await page.text('#name'), /malloc(@@GLIBC.*)?$/);
		console.log(`libc: ${rows} rows, ${(page.html.length / 1e6).toFixed(1)} MB\n` +
			    `  elapsed: ${firstRows} ms to the first rows, ${whole} ms to the end\n` +
			    `  main thread: ${reading} ms to read it, ${opening} ms to open ${longest.count} rows, ` +
			    `${screen.toFixed(1)} ms a screen, ${search} ms to search it all`);
	},

	async a_function_taller_than_a_browser_allows(page, tab) {
		const count = 1800e3;
		const rows = Array.from({ length: count }, (_, at) => `  ${at.toString(16)}:\t50 \tpush   %rax\n`);

		await page.open(['--arch=x86_64', page.write('listing', `0000000000000000 <tall>:\n${rows.join('')}`)]);
		await tab.press('End');
		await page.isAt(`tall+0x${(count - 1).toString(16)}`);
		await page.enter('f', 'tall+0x100000');
		await tab.press('PageDown', 'PageUp', 'ArrowUp');
		await page.isAt('tall+0xfffff');
		assert(await drawn(tab) < MOST_ELEMENTS);
	},
};
