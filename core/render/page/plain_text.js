/* Lines as the text format lays them out (text.c, heat_columns.c), for the clipboard. */

const TEXT = { tab: 8, widestTitle: 24, widestMnemonic: 32, operands: 32 };

const widthOf = text => [...text].length;
const padded = (text, width) => ' '.repeat(Math.max(0, width - widthOf(text))) + text;

function withoutTabs(line) {
	return line.replace(/([^\t]*)\t/g, (_, run) => run + ' '.repeat(TEXT.tab - widthOf(run) % TEXT.tab));
}

/* Each is { title, width, of(row) }. */
function profileColumns(fn, rows, view) {
	const column = (title, least, of) => ({ title, width: Math.max(widthOf(title), least), of });
	const widest = of => largest(rows, row => of(row).length);
	const ipc = row => row.ipc?.toFixed(2) ?? '', cycles = row => cyclesOf(row, view);
	const events = view.events.map((name, event) => column(
		[...name || view.show.replace(/^./, first => first.toUpperCase())].slice(0, TEXT.widestTitle).join(''),
		`${view.show === 'percent' ? '100.00' : view.totals[event][view.show]}`.length,
		row => countOf(row, event, view)));

	return !('ipc' in fn) ? events : [
		...events,
		column('IPC', Math.max('0.00'.length, widest(ipc)), ipc),
		column(view.minmax ? 'Cycles(min/max)' : 'Cycles', widest(cycles), cycles),
	];
}

function sharesOf(fn, view) {
	return (fn.shares ?? []).map((share, event) => `${share.toFixed(2)}% of ${view.events[event] || 'all'}`);
}

const timingOf = fn => 'ipc' in fn ? `IPC ${fn.ipc.toFixed(2)}, coverage ${fn.coverage.toFixed(1)}%` : '';

/* The lines from `first` to `last`. A whole function comes with its heading. */
function plainText({ fn, rows, lines, view }, first, last) {
	const columns = profileColumns(fn, rows, view);
	const margin = cell => columns.map(column => `${padded(cell(column), column.width)} `).join('');
	const jumpsWidth = `${largest(rows, row => row.jumps ?? 0)}`.length;
	const labelWidth = ((rulesOf(view).labelIsAddress ? fn.end : fn.size) - 1n).toString(16).length + ':'.length;
	const nameWidth = largest(rows, row => nameWidthOf(row, view) <= TEXT.widestMnemonic ? nameWidthOf(row, view) : 0);

	const textOf = ({ row, source }) => {
		if (source)
			return `${margin(() => '')}; ${withoutTabs(source)}`;

		const mnemonic = mnemonicOf(row, view), operands = operandsOf(row, view), position = positionOf(row, view);
		const words = `${row.arrow ?? ' '} ${operands ? `${mnemonic.padEnd(nameWidth)} ${operands}` : mnemonic}` +
			noteOf(row, view);
		const room = Math.max(0, '  '.length + nameWidth + 1 + TEXT.operands - widthOf(words));

		return margin(column => column.of(row)) +
			('marked' in fn ? signOf(row).padEnd(3) : '') +
			(view.jumpCounts ? `${padded(`${row.jumps || ''}`, jumpsWidth)} ` : '') +
			`${padded(labelOf(fn, row, view), labelWidth)} ${words}` +
			(position && `${' '.repeat(room)} // ${position}`);
	};
	const title = `${fn.name}: ${sharesOf(fn, view).join(', ')}`.trimEnd() + (fn.dso ? ` in ${fn.dso}` : '') +
		('ipc' in fn ? `; ${timingOf(fn)}` : '');
	const heading = last - first + 1 < lines.length ? [] :
		[title, ...columns.length ? [margin(column => column.title).trimEnd()] : []];

	return [...heading, ...lines.slice(first, last + 1).map(textOf), ''].join('\n');
}

