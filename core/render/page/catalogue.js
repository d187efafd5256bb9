/* The page's data, which data.c writes after this script. Only headings are parsed up front. */

const fromHex = text => BigInt(`0x${text}`);
const baseName = path => path.slice(path.lastIndexOf('/') + 1);
const holds = (fn, address) => address !== null && fn.origin <= address && address < fn.end;
const isSameSpace = (a, b) => a.file === b.file && a.section === b.section;
const withoutVersion = name => name.replace(/@(?!plt$).*/s, '');

/* perf prints "pump::drain" for "pump::drain(void (*)(int)) const". */
function withoutParameters(name) {
	let at = /\)(?: const)?(?: &&?)?$/.exec(name)?.index ?? 0;

	for (let depth = 0; at > 0; at--) {
		depth += (name[at] === ')') - (name[at] === '(');
		if (!depth)
			return name.slice(0, at);
	}
	return name;
}

class Catalogue {
	settings = null;
	functions = [];
	isComplete = false;
	files = new Set();
	unread = []; /* the code that has samples and could not be read */
	#byName = new Map();
	#last = document.currentScript;

	/* Takes in the blocks that the browser has read so far. The last one may be unfinished. */
	catchUp() {
		for (; this.#last.nextElementSibling; this.#last = this.#last.nextElementSibling) {
			const block = this.#last.nextElementSibling;

			if (block.className === 'end')
				this.isComplete = true;
			else if (!block.nextSibling)
				break;
			else if (block.className === 'settings')
				this.settings = { events: [], ...JSON.parse(block.textContent) };
			else if (block.className === 'unread')
				this.unread.push(JSON.parse(block.textContent));
			else if (block.className === 'rows')
				this.#add(JSON.parse(this.#last.textContent), block);
		}
	}

	#add(heading, block) {
		const origin = fromHex(heading.origin), size = fromHex(heading.size);
		const fn = {
			...heading,
			index: this.functions.length,
			names: [...new Set([heading.name, heading.brief ?? heading.name, ...heading.aliases ?? []])],
			file: heading.dso ?? heading.object,
			origin,
			size,
			end: origin + size,
			block,
		};

		this.functions.push(fn);
		this.files.add(fn.file);
		for (const name of new Set(fn.names.flatMap(each => [each, withoutVersion(each), withoutParameters(each)])))
			(this.#byName.get(name) ?? this.#byName.set(name, []).get(name)).push(fn);
	}

	rowsOf(fn) {
		const rows = JSON.parse(fn.block.textContent);
		const calls = rows[0][3]?.inlinedCalls;
		const chainOf = number => number ? [calls[number - 1], ...chainOf(calls[number - 1][2])] : [];
		let file, line = 0, chain = [];

		return rows.map(([offset, mnemonic, operands, details], index) => {
			const row = { index, offset, mnemonic, operands, ...details };
			const moves = (row.file ?? file) !== file || (row.line ?? line) !== line;

			file = row.file ?? file;
			line = row.line ?? line;
			chain = 'inlined' in row ? chainOf(row.inlined) : chain;
			if (line) {
				row.chain = chain;
				row.position = `${file ?? ''}:${line}`;
				row.startsPosition = moves;
			}
			return row;
		});
	}

	/* The functions with this name or alias, and then those that have it with a version or parameters. */
	named(name) {
		const all = this.#byName.get(name) ?? [];

		return [...new Set([...all.filter(fn => fn.names.includes(name)), ...all])];
	}

	/* Everywhere in the page that a row leads to, as { fn, offset }. `rows` are those of `from`. */
	targetsOf(from, rows, row) {
		const local = edgesOf(row).map(({ to }) => ({ fn: from, offset: fromHex(rows[to].offset) }));
		const far = (row.farCases ?? []).map(each => this.#at(fromHex(each), fn => isSameSpace(fn, from)));

		return [...local, ...far, this.#calleeOf(from, row) ?? this.#directTargetOf(from, row)].filter(Boolean);
	}

	#calleeOf(from, row) {
		const named = this.named(row.callee);
		const fn = named.find(each => each.file === from.file) ?? named[0];

		return fn && { fn, offset: 0n };
	}

	#directTargetOf(from, row) {
		const near = fn => fn.file === from.file;

		if (row.target)
			return this.#at(fromHex(row.target), fn => near(fn) &&
				(fn.section === from.section || fn.names.includes(row.symbol)));
		if (!row.symbol)
			return null;

		/* A relocation names a symbol or a section. */
		const addend = BigInt.asIntN(64, fromHex(row.addend ?? '0'));
		const named = this.named(row.symbol);
		const base = named.find(near) ?? named[0];

		if (base)
			return this.#at(base.origin + addend, fn => isSameSpace(fn, base));
		return this.#at(addend, fn => near(fn) && fn.section === row.symbol);
	}

	#at(address, isInScope) {
		const fn = this.functions.find(each => holds(each, address) && isInScope(each));

		return fn ? { fn, offset: address - fn.origin } : null;
	}
}

function literally(text) {
	return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
