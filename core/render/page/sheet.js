/* One function's code, with its heat and its jump lines. */

const LANE_WIDTH = 7;
const LANES_SHOWN = 12; /* a jump in a lane beyond these is drawn only while it is selected */
const NARROW_LANES_SHOWN = 3;
const WIDEST_MNEMONIC = 16;
const CYCLES_TITLE = 'cyc/block'; /* an event may be called "cycles" */
const MAP_STEPS = 300;
const FRAMES_SHOWN = 7;

const narrowScreen = matchMedia('(max-width: 640px)'); /* as in page.css */

class Sheet {
	fn = null;
	rows = [];
	lines = [];
	hottest = [];
	search = null;

	/* `onDraw` follows each change of the selection or of what is in view. */
	constructor(catalogue, view, onDraw) {
		Object.assign(this, { catalogue, view, onDraw });
		this.list = new LongList(byId('code'), index => this.#build(this.lines[index]),
					 () => this.fn && this.#drawSelection());
		this.list.selectByDragging();
		narrowScreen.addEventListener('change', () => this.fn && this.refresh());
	}

	get line() {
		return this.lines[this.list.selected];
	}

	load(fn) {
		if (fn === this.fn)
			return;
		this.fn = fn;
		this.rows = this.catalogue.rowsOf(fn);
		this.jumps = this.rows.flatMap(edgesOf);
		this.list.dropRange();
		this.#layOut();
		this.list.top = 0;
		this.list.box.scrollLeft = 0;
	}

	/* After a change of view, the selected row stays where it is on the screen. */
	refresh() {
		const { list } = this, { row, source } = this.line;
		const y = list.selected * ROW_HEIGHT - list.top;
		const above = source ? row.lineIndex - list.selected : 0;
		const anchor = this.lines[list.anchor]?.row;

		this.#layOut();
		list.anchor = anchor?.lineIndex ?? null;

		const index = row.lineIndex - (this.view.source ? above : 0);

		list.top = index * ROW_HEIGHT - y;
		list.select(index);
	}

	selectRow(row) {
		this.selectLine(row.lineIndex);
	}

	selectLine(index) {
		dropSelectedText();
		this.list.dropRange();
		this.list.select(index, true);
	}

	/* Scrolls sideways to the first match in the selected line. */
	revealMatch() {
		const { box } = this.list, mark = box.querySelector('.current mark');

		box.scrollLeft = 0;

		const right = box.getBoundingClientRect().left + box.clientWidth;
		const found = mark?.getBoundingClientRect();

		if (found?.right > right)
			box.scrollLeft = found.left - right + box.clientWidth / 2;
	}

	targetsOf(row) {
		return this.catalogue.targetsOf(this.fn, this.rows, row);
	}

	/* The last row that starts at or before the offset. */
	rowAt(offset) {
		return this.rows.findLast(row => fromHex(row.offset) <= offset) ?? this.rows[0];
	}

	#weight(row, event) {
		return (this.view.byHits ? row.samples : row.period)[event];
	}

	#layOut() {
		const { view } = this;
		const sampled = this.rows.filter(row => row.samples);

		this.peaks = view.events.map((_, event) => largest(sampled, row => this.#weight(row, event)));
		this.hottest = sampled.filter(row => row.samples[view.event])
			.sort((a, b) => this.#weight(b, view.event) - this.#weight(a, view.event));
		this.lines = linesOf(this.rows, view);
		this.#measure(sampled);
		this.#drawTitles();
		this.#drawMap();
		this.list.reset(this.lines.length);
	}

	#measure(sampled) {
		const { view, rows } = this;
		const last = rows.at(-1);
		const isNarrow = narrowScreen.matches;
		const counts = view.events.map((name, event) => Math.max(isNarrow ? 6 : clamp(name.length, 10, 16),
			largest(sampled, row => countOf(row, event, view).length)));
		const widths = {
			heat: Math.max(0, ...counts) + (isNarrow ? 1 : 2),
			cycles: Math.max(CYCLES_TITLE.length, largest(rows, row => cyclesOf(row, view).length)) + 2,
			label: labelTextOf(this.fn, last, view).length + 3,
			mnemonic: Math.min(largest(rows, row => nameWidthOf(row, view)), WIDEST_MNEMONIC) + 1,
		};
		const { style } = document.querySelector('main');

		for (const [column, width] of Object.entries(widths))
			style.setProperty(`--${column}`, `${width}ch`);
		this.lanes = !view.arrows ? 0 : isNarrow ? NARROW_LANES_SHOWN : LANES_SHOWN;
		this.gutter = Math.min(largest(this.jumps, jump => jump.lane + 1), this.lanes + 1) * LANE_WIDTH + 14;
		style.setProperty('--gutter', `${this.gutter}px`);

		/* The pane keeps its height from row to row, so that the code does not jump. */
		const deepest = showsChains(view) ? largest(rows, row => row.chain?.length ?? 0) : 0;

		byId('frames').hidden = !deepest;
		style.setProperty('--frames', Math.min(deepest + 1, FRAMES_SHOWN));
	}

	/* The cells before the mnemonic. `heat` makes an event's cell. */
	#margin(heat, { ipc = '', cycles = '', jumps = '', label = [], arrow = '', isTarget, sign = '' }) {
		return [
			...this.view.events.map(heat).map((cell, event) => {
				cell.classList.toggle('ranking', event === this.view.event);
				return cell;
			}),
			...'ipc' in this.fn ? [span('ipc', ipc), span('cycles', cycles)] : [],
			...this.view.jumpCounts ? [span('jumps', jumps)] : [],
			...'marked' in this.fn ? [span('sign', sign)] : [],
			span('gutter'),
			span(isTarget ? 'label target' : 'label', ...label),
			span('arrow', arrow),
		];
	}

	#drawTitles() {
		const { view } = this;
		const title = name => Object.assign(span('heat', name || view.show), { title: name });
		const scope = `${view.global ? 'global' : 'local'} ${view.byHits ? 'hits' : 'period'}`;
		const unit = view.show === 'percent' ? `percent of ${scope}` : view.show;

		byId('titles').replaceChildren(
			...this.#margin(title, { ipc: 'IPC', cycles: CYCLES_TITLE, jumps: 'jumps' }),
			span('', view.raw ? 'as objdump printed it' : 'code',
			     view.events.length ? `  (${unit})` : ''));
	}

	#drawMap() {
		const steps = new Map();
		const height = Math.max(this.lines.length, this.list.pageSize);

		for (const row of this.hottest) {
			const step = Math.floor((row.lineIndex + 0.5) / height * MAP_STEPS);

			if (!steps.has(step))
				steps.set(step, row);
		}
		byId('map').hidden = !this.view.events.length;
		byId('map').replaceChildren(...[...steps].reverse().map(([step, row]) => {
			const tick = element('div', heatClass(row.percent[this.view.event]));

			tick.style.top = `calc((100% - 3px) * ${step / MAP_STEPS})`;
			return tick;
		}));
	}

	/* The sampled row nearest to a point on the map, which goes from 0 to 1. */
	rowOnMap(point) {
		const distance = row =>
			Math.abs(row.lineIndex - point * Math.max(this.lines.length, this.list.pageSize));

		return this.hottest.reduce((best, row) => distance(row) < distance(best) ? row : best,
					   this.hottest[0]);
	}

	#build(line) {
		const { view, search } = this, { row, source } = line;
		const texts = textsOf(this.fn, line, view);
		const marked = search?.mark(texts);
		const [label, mnemonic, operands, note, position] = marked ?? texts.map(text => [text]);

		if (source)
			return element('div', 'line source', ...this.#margin(() => span('heat'), {}),
				       span('text', ...marked?.[0] ?? texts));

		const heat = (_, event) => !row.samples ? span('heat') :
			heatCell(countOf(row, event, view), row.percent[event],
				 this.#weight(row, event) / this.peaks[event]);
		const margin = this.#margin(heat, {
			ipc: row.ipc?.toFixed(2),
			cycles: cyclesOf(row, view),
			jumps: row.jumps || '',
			label,
			sign: signOf(row),
			arrow: row.fused && view.arrows ? '╭' : row.arrow,
			isTarget: 'jumps' in row,
		});

		const words = marked || row.kind ? operands : withNumbers(operands[0]);
		const leads = row.kind && this.targetsOf(row).length;
		const remark = span('note', ...!marked && row.cases ? this.#withCases(row, note[0]) : note);

		return element('div', `line ${row.kind ?? 'other'}${row.marked ? ' marked' : ''}`, ...margin,
			       span('mnemonic', ...mnemonic),
			       span('operands', ...leads ? [span('link', ...words)] : words, remark),
			       span('position', ...position));
	}

	/* In "to 20 28 0x4010", each case is a link of its own. */
	#withCases(row, note) {
		const { fn, view } = this, targets = this.targetsOf(row);

		return wrapMatches(note, /\b((?:0x)?[0-9a-f]+)\b/, text => {
			const address = text.startsWith('0x') ? BigInt(text) : fromHex(text) + (view.addresses ? 0n : fn.origin);
			const nth = targets.findIndex(target => target.fn.origin + target.offset === address);

			return nth < 0 ? text : Object.assign(span('link', text), { nth });
		});
	}

	/* An SVG path from a jump to its target, cut off just outside the window; '' if out of view. */
	#pathOf(jump, top, height) {
		const y = row => Math.round(clamp((row.lineIndex + 0.5) * ROW_HEIGHT - top, -20, height + 20)) + 0.5;
		const from = y(jump.row), to = y(this.rows[jump.to]);

		if (Math.max(from, to) < 0 || Math.min(from, to) > height)
			return '';

		const right = this.gutter - 2;
		const left = right - 10.5 - Math.min(jump.lane, this.lanes) * LANE_WIDTH;
		const start = from === to ? from + 6 : from, bend = 3 * Math.sign(to - start);

		return `M${right} ${start}H${left + 3}q-3 0 -3 ${bend}V${to - bend}q0 ${bend} 3 ${bend}` +
			`H${right}m-4 -3l4 3l-4 3`;
	}

	/* A selected jump is drawn to its target, and any other row from the jumps that land on it. */
	#drawSelection() {
		const { list, fn } = this, { row, source } = this.line;
		const { top } = list, height = list.box.clientHeight;
		const paths = jumps => jumps.map(jump => this.#pathOf(jump, top, height)).join('');
		const leaving = edgesOf(row);
		const chosen = source ? [] : leaving.length ? leaving : this.jumps.filter(jump => jump.to === row.index);
		const landings = new Set(source ? [] : leaving.map(({ to }) => this.rows[to].lineIndex));
		const gutter = list.items.querySelector('.gutter');

		byId('all-jumps').setAttribute('d', paths(this.jumps.filter(jump => jump.lane < this.lanes)));
		byId('chosen-jumps').setAttribute('d', paths(chosen));
		list.each((item, index) => item.classList.toggle('landing', landings.has(index)));
		byId('where-name').textContent = fn.name;
		byId('where-row').textContent = [`+0x${row.offset}`, `0x${addressOf(fn, row)}`, row.position ?? ''].join('   ');
		this.#drawFrames(row);
		byId('lines').style.left = `${gutter?.offsetLeft ?? 0}px`;
		byId('lines').style.clipPath = `inset(0 0 0 ${this.#hiddenOf(gutter)}px)`;
		byId('titles-frame').scrollLeft = list.box.scrollLeft;
		this.onDraw();
	}

	#drawFrames(row) {
		if (row === this.framedRow)
			return;
		this.framedRow = row;
		byId('frames').replaceChildren(...framesOf(this.fn, row).map(
			([position, name]) => element('div', '', position, span('callee', ` in ${name}`))));
		byId('frames').scrollTop = byId('frames').scrollHeight; /* the row itself shows the innermost */
	}

	/* How much of the gutter has scrolled under the percents, which stay in view. */
	#hiddenOf(gutter) {
		const heat = gutter?.parentNode.querySelector('.ranking');

		return heat ? Math.max(0, heat.getBoundingClientRect().right - gutter.getBoundingClientRect().left) : 0;
	}
}

