/* Searching the text of every function. */

const COUNTING_SLICE = 30; /* milliseconds; between two, the page answers the reader */

class Search {
	counts = []; /* of the lines that match, for as many of the functions as have been counted */

	/* Blanks count only between two words, so "[x0,#8]" finds "[x0, #8]". */
	constructor(text) {
		const tokens = text.match(/\w+|\S/gu);
		const isWord = token => /^\w/.test(token ?? '');
		const spaced = tokens.map((token, at) =>
			(!at ? '' : isWord(token) && isWord(tokens[at - 1]) ? '\\s+' : '\\s*') + literally(token));
		const label = /^\s*0x([0-9a-f]+)\s*$/i.exec(text)?.[1]; /* a label has no "0x" */

		this.text = text.trim().replace(/\s+/g, ' ');
		this.words = tokens.filter(isWord).map(word => word.replace(/^0x/i, ''));
		this.pattern = new RegExp(spaced.join('') + (label ? `|^${label}(?=:)` : ''), 'gi');
	}

	/* Makes a test that rules a function out without parsing it. The data holds no addresses. */
	mayHold(view) {
		const patterns = this.words.filter(word => !rulesOf(view).labelIsAddress || /[^0-9a-f]/i.test(word))
			.map(word => new RegExp(word, 'i'));

		return fn => patterns.every(pattern => pattern.test(fn.block.textContent));
	}

	forgetCounts() {
		this.counts = [];
	}

	/* A label is followed by a blank, which is in no cell. */
	#joined(texts) {
		return `${texts[0]} ${texts.slice(1).join('')}`;
	}

	isIn(texts) {
		return this.#joined(texts).search(this.pattern) >= 0;
	}

	/* For each of a line's texts, its parts with the matches marked; or null if there are none. */
	mark(texts) {
		const matches = [...this.#joined(texts).matchAll(this.pattern)];
		const edges = [0, ...matches.flatMap(match => [match.index, match.index + match[0].length]), Infinity];
		let end = 0;

		return !matches.length ? null : texts.map((text, cell) => {
			const start = end;

			end += text.length + (cell ? 0 : 1);
			return edges.slice(1).map((edge, at) => {
				const part = text.slice(Math.max(edges[at] - start, 0), Math.max(edge - start, 0));

				return at % 2 && part ? element('mark', '', part) : part;
			});
		});
	}
}

function setSearch() {
	const { value } = byId('search');

	sheet.search = value.trim() ? new Search(value) : null;
	isStepping = false;
	say('');
	if (sheet.fn)
		sheet.refresh();
}

/* All the matches of one search share an entry in the history, so Back leads to where it began. */
function goToMatch(fn, line, at) {
	const offset = fromHex(line.row.offset);

	if (!isStepping) {
		go(fn, offset);
	} else if (fn !== sheet.fn) {
		show(fn, offset);
		record('replaceState', depth(), []);
	}
	isStepping = true;
	sheet.selectLine(at);
	sheet.revealMatch();
	byId('code').focus();
}

/* A function's lines in this view, and the indices of those that match. */
function matchesIn(fn, search, mayHold) {
	const lines = fn === sheet.fn ? sheet.lines : mayHold(fn) ? linesOf(catalogue.rowsOf(fn), view) : [];

	return { lines, matches: [...lines.keys()].filter(at => search.isIn(textsOf(fn, lines[at], view))) };
}

/* In a large page the total comes later, unless something else has been said by then. */
function sayWhichMatch(search, fn, nth, lead) {
	const { functions } = catalogue, { counts } = search, mayHold = search.mayHold(view);
	const sum = numbers => numbers.reduce((total, each) => total + each, 0);

	for (const end = performance.now() + COUNTING_SLICE; counts.length < functions.length && performance.now() < end;)
		counts.push(matchesIn(functions[counts.length], search, mayHold).matches.length);
	if (counts.length < functions.length) {
		say(`${lead}Match ${nth} in this function; counting the others`);
		laterMessage = setTimeout(sayWhichMatch, 0, search, fn, nth, lead);
		return;
	}
	say(`${lead}Match ${(sum(counts.slice(0, fn.index)) + nth).toLocaleString('en')} of ` +
	    `${sum(counts).toLocaleString('en')}, in ${counted(counts.filter(Boolean).length, 'function')}`);
}

/* Goes on from the selected line through the other functions, and round to it again. */
function findNext(step) {
	const { functions } = catalogue, { search } = sheet;

	if (!search)
		return byId('search').focus();

	const mayHold = search.mayHold(view);

	for (let turn = 0; turn <= functions.length; turn++) {
		const reach = sheet.fn.index + turn * step, fn = functions.at(reach % functions.length);
		const { lines, matches } = matchesIn(fn, search, mayHold);
		const ahead = matches.filter(at => turn || (at - sheet.list.selected) * step > 0);
		const found = ahead.at(step > 0 ? 0 : -1);

		if (found === undefined)
			continue;
		goToMatch(fn, lines[found], found);
		return sayWhichMatch(search, fn, matches.indexOf(found) + 1,
				     reach === fn.index ? '' : `Wrapped round to the ${step > 0 ? 'start' : 'end'}. `);
	}
	say(`Nothing matches "${search.text}"`);
}

