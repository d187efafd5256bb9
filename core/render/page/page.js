/* The list of functions, and the start. */

const catalogue = new Catalogue();
const view = { arrows: true, event: 0 }; /* and the page's settings, once they are read */
const sheet = new Sheet(catalogue, view, recordSoon);
const index = new LongList(byId('functions'), at => functionItem(listed[at]));
let listed = []; /* the functions that pass the filter */

const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

let laterMessage = null; /* a timer, which any other message cancels */

function say(text) {
	clearTimeout(laterMessage);
	byId('message').textContent = text;
}

function functionItem(fn) {
	const item = element('div', fn === sheet.fn ? 'function shown' : 'function');
	const share = fn.shares?.[view.event];

	if (view.events.length)
		item.append(heatCell(share?.toFixed(2) ?? '', share, share / index.peak));
	item.append(span('name', fn.brief ?? fn.name));
	if (catalogue.named(fn.name).some(other => other !== fn && other.file === fn.file))
		item.append(span('which', whichOf(fn)));
	else if (catalogue.files.size > 1)
		item.append(span('which file', baseName(fn.file ?? '').replace(/(?<=\.so)\.[\d.]+$/, '')));
	if (!view.events.length)
		item.append(span('size', `${fn.count}`));
	item.title = [...fn.names, whichOf(fn), counted(fn.count, 'instruction')].join('\n');
	return item;
}

const typedPlace = () => new Place(catalogue, byId('filter').value);

function listFunctions() {
	const { functions } = catalogue;
	const place = typedPlace();
	const pattern = new RegExp(literally(place.name), 'i');
	const share = fn => fn.shares?.[view.event] ?? 0;

	listed = functions.filter(fn => place.isPartial && fn.names.some(each => pattern.test(each)));
	if (view.event)
		listed.sort((a, b) => share(b) - share(a));
	listed = [...new Set([...place.candidates(), ...listed.filter(fn => fn.name.startsWith(place.name)), ...listed])];
	index.peak = largest(functions, share);
	index.reset(listed.length);
	index.draw();
	byId('tally').textContent = (place.name ? `${listed.length.toLocaleString('en')} of ` : '') +
		counted(functions.length, 'function') + (view.events.length ? ', hottest first' : '');
	listUnread();
}

function openListed() {
	const place = typedPlace(), fn = listed[index.selected];

	if (!fn)
		return sayAbsent(place.name);
	go(fn, place.offsetIn(fn));
	say(place.warning(fn, sheet.line.row));
}

/* Samples in code that could not be read are in no function, so the list alone would mislead. */
function listUnread() {
	const { event } = view, weight = view.byHits ? 'samples' : 'period';
	const weightOf = code => code[weight][event];
	const unread = catalogue.unread.filter(code => view.totals && weightOf(code)).sort((a, b) => weightOf(b) - weightOf(a));

	byId('unread').hidden = !unread.length;
	if (!unread.length)
		return;

	const share = 100 * unread.reduce((sum, code) => sum + weightOf(code), 0) / view.totals[event][weight];

	byId('unread-share').textContent = `Not shown: ${share.toFixed(2)}%`;
	byId('unread-list').replaceChildren(...unread.map(code =>
		element('li', '', span('share', `${code.shares[event].toFixed(2)}%`),
			span('', code.function ? `${code.function} in ${code.dso}` : code.dso, span('reason', ` (${code.unread})`)))));
}

/* The first function is shown while the browser is still reading the others. */
function load() {
	const isLoading = document.readyState === 'loading';

	catalogue.catchUp();
	if (catalogue.settings && !view.events) {
		Object.assign(view, catalogue.settings, changes);
		view.event = view.event < view.events.length ? view.event : 0; /* the file may be a newer one */
		byId('arch').textContent = view.arch ?? '';
		drawSwitches();
	}
	byId('title').textContent = catalogue.files.size > 1 ? counted(catalogue.files.size, 'file') : view.title ?? '';
	if (view.events)
		listFunctions();
	/* Until the reader moves, a later function may turn out to be the one to open. */
	if (catalogue.functions.length && (!sheet.fn || (!history.state && sheet.line.row === openedRow))) {
		restore();
		if (!document.activeElement.matches('input'))
			byId('code').focus();
	}
	if (sheet.fn && !isLoading) {
		sheet.refresh(); /* a call may have gained its target, and the function a namesake */
		drawHeading();
	}
	if (isLoading)
		timer = setTimeout(load, sheet.fn ? 250 : 10);
	else if (!catalogue.isComplete)
		byId('tally').replaceChildren(span('hot', `Cut short after ${counted(catalogue.functions.length, 'function')}`));
	else if (!catalogue.functions.length)
		byId('name').textContent = 'No function to show';
}

let timer = setTimeout(load);

history.scrollRestoration = 'manual';
drawTheme();
buildControls();
listen();
addEventListener('DOMContentLoaded', () => {
	clearTimeout(timer);
	load();
});
