/* Phones, colour schemes and the network, which only Chromium's protocol can emulate or watch. */
'use strict';

const assert = require('node:assert/strict');
const { corpus, listingOf, movesOf } = require('./support.js');

function brightness(tab) {
	return tab.run(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
}

async function isOnScreen(page, selector, width) {
	const box = await page.box(selector);
	const isCut = await page.tab.run(wanted => {
		const node = document.querySelector(wanted);

		return node.scrollWidth > node.clientWidth + 1;
	}, selector);

	assert(box.width && box.left >= 0 && box.right <= width && !isCut, `${selector} is cut at ${width} pixels`);
}

module.exports = {
	async light_and_dark(page, tab) {
		await page.openProfile([], { scheme: 'dark' });
		assert(await brightness(tab) < 50);
		await tab.press('d');
		assert(await brightness(tab) > 200);
		await tab.click('#theme');
		assert(await brightness(tab) < 50);
		await page.openProfile([], { scheme: 'light' });
		assert(await brightness(tab) > 200);
	},

	async the_policy_forbids_requests(page, tab) {
		let asked = 0;
		const server = require('node:http').createServer((_, response) => response.end(`${++asked}`));

		await require('node:events').once(server.listen(0, '127.0.0.1').unref(), 'listening');
		await page.openProfile();

		const refused = await tab.run(url => new Promise(resolve => {
			const directives = new Set();

			addEventListener('securitypolicyviolation', event => {
				if (directives.add(event.effectiveDirective).size === 2)
					resolve([...directives].sort());
			});
			fetch(url).catch(() => {});
			new Image().src = url;
		}), `http://127.0.0.1:${server.address().port}/`);

		server.close();
		assert.deepEqual(refused, ['connect-src', 'img-src']);
		assert.equal(asked, 0);
		await assert.rejects(tab.run(() => document.body.innerHTML = '<b>'), /TrustedHTML/);
		await tab.settle();
		tab.errors = [];
		tab.requests = [];
	},

	async dark_mode_outlasts_a_reload(page, tab) {
		await page.openProfile();
		await tab.press('d');
		await tab.reload();
		assert(await brightness(tab) < 50);
	},

	async a_phone_shows_percent_and_operands_together(page, tab) {
		await page.openProfile([], { width: 390 });
		await isOnScreen(page, '#code .current .ranking', 390);
		assert.equal(await page.text('#code .current .operands'), '0x0(%rbp),%rcx');
		assert((await page.box('#code .current .note')).right <= (await page.box('#code')).right);
		await tab.run(() => { document.querySelector('#code').scrollLeft = 1000; });
		await tab.settle();
		assert((await page.box('#code .current .gutter')).left < 0);
		await isOnScreen(page, '#code .current .ranking', 390);
	},

	async a_phone_copies_by_touch(page, tab) {
		await page.openProfile([], { width: 390, height: 900 });
		await tab.tap('#open-more');
		await tab.tap('#more button', 'Select');
		await tab.tap('#code .mnemonic', 'js');
		await tab.tap('#more button', 'Copy');
		assert.match(await page.pasted(), /^ *62.50 .* 12: +mov .*\n.*\n.* js +36\n$/);
	},

	async more_takes_no_row_from_a_phone(page, tab) {
		for (const size of [{ width: 390, height: 664 }, { width: 844, height: 390 }]) {
			await page.openProfile([], size);

			const { height } = await page.box('#code');

			await tab.tap('#open-more');
			assert.equal((await page.box('#code')).height, height);
			assert(height >= 8 * 20);
			await tab.run(() => document.querySelector('#more').lastChild.scrollIntoView());
			await tab.tap('#more button', 'Rank by');
			assert.equal(await page.text('#message'), 'Ranking by instructions');
		}
	},

	async long_names_leave_the_facts_in_sight(page) {
		const name = `std::vector<${'std::pair<int, long>, '.repeat(30)}int>::push_back(int)`;
		const listing = page.write('listing', listingOf('pump', movesOf(0x1000, name, 2) + movesOf(0x2000, name, 3)));

		for (const width of [1200, 390]) {
			await page.open([listing], { width });
			for (const selector of ['#facts', '#where-row', '#functions .which'])
				await isOnScreen(page, selector, width);
		}
		await page.open(['--samples', corpus('x86_64/profile/samples-branches'),
				 corpus('x86_64/profile/gnu-2.40.objdump')], { width: 390 });
		await isOnScreen(page, '#facts', 390);
	},
};
