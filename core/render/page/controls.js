/* The views, the keys and the buttons. */

/* What the reader has changed. It is kept in the history, and so outlasts a reload. */
const changes = { ...history.state?.changes };

function set(setting, value) {
	view[setting] = changes[setting] = value;
	sheet.search?.forgetCounts();
	sheet.refresh();
	drawSwitches();
	record();
}

function change(setting, choices = [false, true]) {
	set(setting, choices[(Math.max(choices.indexOf(view[setting]), 0) + 1) % choices.length]);
}

function toggleSource() {
	change('source');
	if (!sheet.rows.some(row => row.source))
		say('This function has no source here; that takes -g, and --source or objdump -S');
}

function toggleInlines() {
	const wereShown = showsChains(view);

	view.positions = changes.positions = true;
	set('inlines', !wereShown);
	if (view.inlines && byId('frames').hidden)
		say('This function has no inlined calls here; that takes -g and --inlines');
}

function rankBy(event) {
	if (!view.events.length)
		return say('This page has no profile');
	set('event', event % view.events.length);
	listFunctions();
	index.select(listed.indexOf(sheet.fn), true);
	say(`Ranking by ${view.events[view.event] || 'the only event'}`);
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const isDark = () => changes.isDark ?? prefersDark.matches;

function drawTheme() {
	document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
}

function toggleTheme() {
	changes.isDark = !isDark();
	drawTheme();
	if (sheet.fn)
		record();
}

function toggleRange() {
	const { list } = sheet;

	list.isExtending = !list.isExtending;
	list.pick(list.selected);
	say(list.isExtending ? 'Move or tap to the other end of the range' : '');
}

function leaveCode() {
	if (sheet.list.anchor === null)
		byId('functions').focus();
	else
		sheet.selectLine(sheet.list.selected);
}

/* Text that is selected within one line, or outside the code, is left to the browser. */
function onCopy(event) {
	const { list } = sheet, { anchorNode, focusNode, isCollapsed } = getSelection();
	const ends = [anchorNode, focusNode].map(node => list.indexOf(node)).sort((a, b) => a - b);

	if (!sheet.fn || document.activeElement.matches('input') || (!isCollapsed && (ends[0] < 0 || ends[0] === ends[1])))
		return;

	const [first, last] = isCollapsed ? list.range : ends;

	event.clipboardData.setData('text/plain', plainText(sheet, first, last));
	event.preventDefault();
	list.isExtending = false;
	say(`Copied ${counted(last - first + 1, 'line')}`);
}

function focusField(id) {
	byId(id).focus();
	byId(id).select();
}

/*
 * Those `inCode` leave the other controls their usual meaning. A `button` is always in sight, and
 * one under `more` on request. It shows whether its `setting` is on, or its `value`.
 */
const KEYS = {
	Move: [
		{ label: '↑ ↓ PgUp PgDn', help: 'select a row; Home and End too' },
		{ keys: ['Enter', 'ArrowRight'], label: 'Enter →', help: 'follow a jump, call, table or return', run: () => follow(), more: 'Follow', inCode: true },
		{ keys: ['Backspace', 'ArrowLeft', 'q'], label: 'Backspace ← q', help: 'go back', run: goBack },
		{ keys: ['H'], help: 'the hottest row', run: () => goHot(0), more: 'Hottest' },
		{ keys: ['Tab'], label: 'Tab Shift+Tab', help: 'the next or previous hottest', run: event => goHot(event.shiftKey ? -1 : 1), more: 'Next hottest', inCode: true },
		{ keys: ['/'], help: 'search the code of every function', run: () => focusField('search') },
		{ keys: ['n'], help: 'the next match', run: () => findNext(1), more: 'Next match' },
		{ keys: ['N'], help: 'the previous match', run: () => findNext(-1), more: 'Previous match' },
		{ keys: ['f'], help: 'find a function, name+0x1c or an address', run: () => focusField('filter') },
		{ keys: ['Escape'], label: 'Esc', help: 'between the code and the list', run: leaveCode, inCode: true },
		{ label: 'Shift+↑ ↓', help: 'select several rows; so does a drag, and Ctrl+A' },
		{ keys: ['v'], help: 'start or end such a range', run: toggleRange, more: 'Select' },
		{ label: 'Ctrl+C', help: 'copy them as text', run: () => document.execCommand('copy'), more: 'Copy' },
		{ keys: ['h', '?', 'F1'], label: 'h ? F1', help: 'this help', run: () => byId('help').showModal() },
	],
	Show: [
		{ keys: ['s'], help: 'source', run: toggleSource, button: 'Source', setting: 'source' },
		{ keys: ['o'], help: "objdump's own text", run: () => change('raw'), button: 'Raw', setting: 'raw' },
		{ keys: ['j'], help: 'the lines of all jumps', run: () => change('arrows'), button: 'Jumps', setting: 'arrows' },
		{ keys: ['k'], help: 'source positions', run: () => change('positions'), button: 'Lines', setting: 'positions' },
		{ keys: ['i'], help: 'the calls that a row was inlined by', run: toggleInlines, more: 'Inlined calls', setting: 'inlines' },
		{ keys: ['J'], help: 'how many jumps land on a row', run: () => change('jumpCounts'), more: 'Jump counts', setting: 'jumpCounts' },
		{ keys: ['O'], help: 'offsets of targets, calls or all', run: () => change('labels', ['targets', 'calls', 'all']), more: 'Labels', value: () => view.labels },
		{ keys: ['@'], help: 'addresses in place of offsets', run: () => change('addresses'), more: 'Addresses', setting: 'addresses' },
		{ keys: ['t'], help: 'percent, period or samples', run: () => change('show', ['percent', 'period', 'samples']), more: 'Unit', value: () => view.show },
		{ keys: ['c'], help: 'least and most cycles', run: () => change('minmax'), more: 'Min/max cycles', setting: 'minmax' },
		{ keys: ['e'], help: 'rank by the next event', run: () => rankBy(view.event + 1), more: 'Rank by', value: () => view.events[view.event] },
		{ keys: ['d'], help: 'light or dark', run: toggleTheme },
	],
};
const COMMANDS = Object.values(KEYS).flat();

function drawSwitches() {
	for (const { node, setting, more, value } of COMMANDS) {
		if (setting)
			node.setAttribute('aria-pressed', Boolean(setting === 'inlines' ? showsChains(view) : view[setting]));
		if (value)
			node.firstChild.data = `${[more, value()].filter(Boolean).join(': ')} `;
	}
}

function buildControls() {
	for (const command of COMMANDS.filter(each => each.button ?? each.more)) {
		command.node = element('button', '', `${command.button ?? command.more} `,
				       element('kbd', '', command.keys?.[0] ?? command.label));
		command.node.title = command.help;
		onClick(command.node, event => sheet.fn && command.run(event));
		byId(command.button ? 'switches' : 'more').append(command.node);
	}
	for (const [title, commands] of Object.entries(KEYS))
		byId('keys').append(element('section', '', element('h3', '', title), ...commands.map(
			({ label, keys, help }) => element('p', '', element('kbd', '', label ?? keys[0]), help))));
}

/* A button that is clicked with the mouse leaves the keys with the code. */
function onClick(button, run) {
	button.addEventListener('click', event => {
		if (event.detail)
			byId('code').focus();
		say('');
		run(event);
	});
}

/* These return whether they used the key. */

function keyInList({ key, target }) {
	if (key === 'Enter')
		openListed();
	else if (key === 'Escape')
		byId('code').focus();
	else
		return (target.id === 'functions' || /^(Arrow|Page)/.test(key)) && index.move(key);
	return true;
}

function keyInSearch({ key, shiftKey }) {
	if (key === 'Enter') {
		findNext(shiftKey ? -1 : 1);
	} else if (key === 'Escape') {
		byId('search').value = '';
		setSearch();
		byId('code').focus();
	}
	return key === 'Enter' || key === 'Escape';
}

function keyAnywhere(event) {
	const { key, target } = event;
	const inCode = target.id === 'code' || target === document.body;
	const command = COMMANDS.find(each => each.keys?.includes(key) && (inCode || !each.inCode));

	if (key === 'Tab' && !sheet.hottest.length)
		return false;
	command?.run(event);
	return Boolean(command) || (inCode && sheet.list.move(key, event.shiftKey && key !== ' '));
}

function useKey(event) {
	const { id } = event.target;

	if (byId('help').open) {
		const closes = ['h', '?', 'F1', 'q'].includes(event.key);

		if (closes)
			byId('help').close();
		return closes;
	}
	say('');
	if (id === 'search')
		return keyInSearch(event);
	if (id === 'filter')
		return keyInList(event);
	return (id === 'functions' && keyInList(event)) || keyAnywhere(event);
}

function useShortcut({ key, altKey, target }) {
	if (key !== 'a' || altKey || target.id !== 'code')
		return false;
	dropSelectedText();
	sheet.list.anchor = 0;
	sheet.list.select(sheet.lines.length - 1);
	return true;
}

function onKey(event) {
	const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState('AltGraph');

	if (sheet.fn && !event.isComposing && (isShortcut ? useShortcut(event) : useKey(event)))
		event.preventDefault();
}

function onItemClick(list, run) {
	list.box.addEventListener('click', event => {
		const at = list.indexOf(event.target);

		if (at < 0 || list.box.classList.contains('dragging'))
			return;
		say('');
		list.pick(at, event.shiftKey && list === sheet.list);
		run(event);
	});
}

function clickInCode({ target }) {
	const link = target.closest('.link');

	if (link && getSelection().isCollapsed && sheet.list.anchor === null)
		follow(link.nth);
}

function listen() {
	prefersDark.addEventListener('change', drawTheme);
	addEventListener('keydown', onKey);
	addEventListener('copy', onCopy);
	addEventListener('popstate', () => sheet.fn && revisit());
	onItemClick(index, openListed);
	onItemClick(sheet.list, clickInCode);
	onClick(byId('titles'), ({ target }) =>
		target.matches('.heat') && rankBy([...byId('titles').children].indexOf(target)));
	onClick(byId('open-more'), () => {
		byId('more').hidden = !byId('more').hidden;
		byId('open-more').setAttribute('aria-expanded', !byId('more').hidden);
	});
	onClick(byId('back'), goBack);
	onClick(byId('theme'), toggleTheme);
	onClick(byId('open-help'), () => byId('help').showModal());
	byId('close-help').addEventListener('click', () => byId('help').close());
	byId('search').addEventListener('input', setSearch);
	byId('filter').addEventListener('input', () => {
		listFunctions();
		index.select(0);
	});
	byId('map').addEventListener('click', ({ clientY }) => {
		const { top, height } = byId('map').getBoundingClientRect();

		if (sheet.hottest.length)
			sheet.selectRow(sheet.rowOnMap((clientY - top) / height));
		byId('code').focus();
	});
}

