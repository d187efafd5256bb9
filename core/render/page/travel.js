/* Going places. Each is an entry in the browser's history, which follows the selected row. */

const RECORD_DELAY = 100; /* milliseconds; browsers refuse a flood of changes to the history */
const LONGEST_RETREAT = 20; /* entries; browsers forget the oldest of about fifty */

let recordTimer = null;
let isStepping = false; /* the current entry is a search's, and the next match takes it over */
let lastCase = {}; /* of the table that was followed last */

function factsOf(fn) {
	const range = catalogue.named(fn.name).length > 1 && `${hex(fn.origin)}/${hex(fn.size)}`;

	return [fn.faultPlace, fn.faultCause, ...sharesOf(fn, view), timingOf(fn), counted(fn.count, 'instruction'), fn.file, fn.section, range]
		.filter(Boolean).join(' · ');
}

function drawHeading() {
	const { fn } = sheet;

	byId('name').textContent = byId('name').title = fn.name;
	byId('facts').textContent = factsOf(fn);
	document.title = [fn.name, byId('title').textContent, 'xanno'].filter(Boolean).join(' · ');
}

/* With no offset, a function opens at its marked row, or else at its hottest. */
function show(fn, offset = null) {
	sheet.load(fn);
	drawHeading();
	sheet.selectRow(offset !== null ? sheet.rowAt(offset) :
			sheet.rows.find(row => row.marked) ?? sheet.hottest[0] ?? sheet.rows[0]);
	index.reset(listed.length);
	index.select(listed.includes(fn) ? listed.indexOf(fn) : index.selected, true);
}

const depth = () => history.state?.depth ?? 0;

/* `callers` are the entries whose calls were followed to get here, the innermost last. */
function record(method = 'replaceState', atDepth = depth(), callers = history.state?.callers ?? []) {
	const { fn, list, line: { row } } = sheet;
	/* An entry keeps the filter that led to it, and not one that is typed to leave it. */
	const filter = method === 'pushState' ? byId('filter').value : history.state?.filter;
	const state = { depth: atDepth, callers, changes, filter, fn: fn.index, name: fn.name, offset: row.offset,
			y: row.lineIndex * ROW_HEIGHT - list.top };

	clearTimeout(recordTimer);
	history[method](state, '', linkTo(catalogue, fn, row));
	byId('back').disabled = !atDepth;
}

/* A link that led nowhere, or to a row that does not fit it, stays until the reader moves. */
function recordSoon() {
	clearTimeout(recordTimer);
	if (history.state || sheet.line.row !== openedRow)
		recordTimer = setTimeout(record, RECORD_DELAY);
}

/* `callersAfter` gives the new entry's callers from the entry that is left. */
function go(fn, offset, callersAfter = from => fn.index === from.fn ? from.callers : []) {
	record();

	const callers = callersAfter(history.state);

	show(fn, offset);
	record('pushState', depth() + 1, callers);
	isStepping = false;
	byId('code').focus();
}

function retreat(steps) {
	record();
	history.go(-steps);
}

function goBack() {
	if (depth())
		retreat(1);
	else
		say('There is nowhere to go back to');
}

function returnToCaller() {
	const callers = history.state?.callers ?? [], caller = callers.at(-1);

	if (!caller)
		say('No call was followed to get here');
	else if (depth() - caller.depth <= LONGEST_RETREAT)
		retreat(depth() - caller.depth);
	else
		go(catalogue.functions[caller.fn], fromHex(caller.offset), () => callers.slice(0, -1));
}

function sayAbsent(name) {
	say(`${name} is not in this page${view.events.length ? '; --all adds the functions without samples' : ''}`);
}

let openedRow = null; /* where the page stood before the reader did anything */

/* Returns false if the function that the link means may be yet to come. */
function openLink() {
	const isLoading = document.readyState === 'loading';
	const place = new Place(catalogue, location.hash.slice(1).replace(
		/(%[0-9a-f]{2})+/gi, bytes => new URLSearchParams(`=${bytes}`).get('')));
	const [fn] = place.candidates();

	if (isLoading && place.name && (!fn || place.size !== null))
		return false;
	if (fn)
		show(fn, place.offsetIn(fn));
	else
		show(catalogue.functions.find(each => 'marked' in each) ?? catalogue.functions[0]);
	if (place.name)
		say(fn ? place.warning(fn, sheet.line.row) : `${place.name} is not in this page`);
	openedRow = sheet.line.row;
	return true;
}

/* Shows what the history or the address names, if that has been read. */
function restore() {
	const { state } = history;
	const fn = catalogue.functions[state?.fn];

	isStepping = false;
	byId('back').disabled = !depth();
	if (!fn || fn.name !== state.name) {
		if (openLink())
			clearTimeout(recordTimer);
		return;
	}
	show(fn, fromHex(state.offset));
	sheet.list.top = sheet.list.selected * ROW_HEIGHT - state.y;
	sheet.list.draw();
}

/* After the browser's Back or Forward. */
function revisit() {
	say('');
	byId('filter').value = history.state?.filter ?? '';
	listFunctions();
	restore();
}

/* A table's cases are taken in turn, unless `nth` names one. */
function follow(nth) {
	const { fn, line: { row, source } } = sheet;
	const targets = sheet.targetsOf(row);

	if (source || !(row.arrow || row.cases))
		return say('This is not a jump, a call or a return');
	if (row.arrow === '←')
		return returnToCaller();
	if (!targets.length) {
		const name = row.callee ?? row.symbol ?? row.target?.replace(/^/, '0x') ?? row.farCases?.[0].replace(/^/, '0x');

		return name ? sayAbsent(name) : say('The listing does not say where this goes');
	}

	const at = nth ?? (lastCase.fn === fn && lastCase.index === row.index ? (lastCase.at + 1) % targets.length : 0);

	go(targets[at].fn, targets[at].offset,
	   ({ callers, ...from }) => row.kind === 'call' ? [...callers, from] : callers);
	if (targets.length > 1) {
		lastCase = { fn, index: row.index, at };
		say(`Case ${at + 1} of ${targets.length}; go back and follow again for the next`);
	}
}

/* `step` is 0 for the hottest row, and else goes round them by heat. */
function goHot(step) {
	const { hottest } = sheet;

	if (!hottest.length)
		return say('This function has no samples');

	const at = hottest.indexOf(sheet.line.row);
	const next = !step || (at < 0 && step > 0) ? 0 : (Math.max(at, 0) + step + hottest.length) % hottest.length;

	sheet.selectRow(hottest[next]);
	byId('code').focus();
	say(`Hot row ${next + 1} of ${hottest.length}`);
}

