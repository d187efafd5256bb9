/* What a row says in each view, and the cells that show it. */

const WARM = 0.5, HOT = 5; /* percent, as on a terminal */

const largest = (items, measure) => items.reduce((most, item) => Math.max(most, measure(item)), 0);
const span = (className, ...children) => element('span', className, ...children);
const heatClass = percent => percent >= HOT ? 'hot' : percent >= WARM ? 'warm' : '';
const signOf = row => row.marked ? '=>' : row.unsure ? '?' : '';
const addressOf = (fn, row) => (fn.origin + fromHex(row.offset)).toString(16);

/* RULES comes from viewer.c, which works it out by the same code as the text format uses. */
const rulesOf = view => RULES[view.labels][(view.raw ? 1 : 0) + (view.addresses ? 2 : 0)];
const ruleOf = (row, view) => rulesOf(view)[row.kind ?? 'other'];
const mnemonicOf = (row, view) => ruleOf(row, view).form === 'nop' ? 'nop' : row.mnemonic;
const labelTextOf = (fn, row, view) => rulesOf(view).labelIsAddress ? addressOf(fn, row) : row.offset;

/* The data leaves out a form that equals `operands`. */
function operandsOf(row, view) {
	return { nop: '', raw: row.raw, addresses: row.full }[ruleOf(row, view).form] ?? row.operands;
}

function noteOf(row, view) {
	const note = view.raw ? '' : view.addresses && row.fullNote || row.note;

	return note ? `  # ${note}` : '';
}

/* A chain is a part of a position, so it goes and comes back with those. */
const showsChains = view => view.inlines && view.positions;

/* "lock.h:3 in take, from pump.c:5", on the rows where that changes. */
function positionOf(row, view) {
	if (!view.positions || !row.position || !(row.startsPosition || (view.inlines && 'inlined' in row)))
		return '';
	return row.position + (view.inlines ? row.chain.map(([callee, call]) => ` in ${callee}, from ${call}`).join('') : '');
}

/* A row's chain as a debugger lists frames: a position and its function, the innermost first. */
function framesOf(fn, row) {
	return !row.position ? [] : [row.position, ...row.chain.map(([, call]) => call)]
		.map((position, at) => [position, row.chain[at]?.[0] ?? fn.brief ?? fn.name]);
}

/* The jumps from a row: its own, or one to each case of its table. */
function edgesOf(row) {
	return ('to' in row ? [[row.to, row.lane]] : row.cases ?? []).map(([to, lane]) => ({ row, to, lane }));
}

/* A prefix does not widen the column of mnemonics. */
const nameWidthOf = (row, view) => mnemonicOf(row, view).split(' ').at(-1).length;

function labelOf(fn, row, view) {
	return ruleOf(row, view)['jumps' in row ? 'targetLabel' : 'label'] ? `${labelTextOf(fn, row, view)}:` : '';
}

function countOf(row, event, view) {
	if (!row.samples?.[event])
		return '';
	return view.show === 'percent' ? row.percent[event].toFixed(2) : `${row[view.show][event]}`;
}

function cyclesOf(row, view) {
	if (!row.cycles)
		return '';
	return view.minmax ? `${row.cycles}(${row.least}/${row.most})` : `${row.cycles}`;
}

/* A line is a row, or as { row, source } one of the source lines above it. */
function linesOf(rows, view) {
	const lines = [];

	for (const row of rows) {
		if (view.source && row.source)
			for (const source of row.source.split('\n'))
				if (source.trim())
					lines.push({ row, source: source.trimEnd() });
		row.lineIndex = lines.length;
		lines.push({ row });
	}
	return lines;
}

/* What a search sees of a line, cell by cell: label, mnemonic, operands, note and position, or else source. */
function textsOf(fn, { row, source }, view) {
	return source ? [source] :
		[labelOf(fn, row, view), `${mnemonicOf(row, view)} `, operandsOf(row, view), noteOf(row, view),
		 positionOf(row, view).replace(/^./, ' $&')];
}

/* Text in which what the pattern's one group matches is wrapped. */
const wrapMatches = (text, pattern, wrap) => text.split(pattern).map((part, at) => at % 2 ? wrap(part) : part);
const withNumbers = text => wrapMatches(text, /((?<![\w.%$#])[$#]?-?(?:0x[0-9a-f]+|\d+)\b)/,
					part => span('number', part));

/* `fill` is the bar's length, from 0 to 1. */
function heatCell(text, percent, fill) {
	const cell = span(`heat ${heatClass(percent)}`, text);

	if (text)
		cell.style.setProperty('--fill', `max(2px, ${(100 * fill || 0).toFixed(1)}%)`);
	return cell;
}

