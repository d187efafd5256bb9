/* A place in the code, as a reader types it, a link holds it, or an oops, gdb, objdump or perf prints it. */

const WIDEST_PADDING = 64n; /* between two functions */

const hex = number => `0x${number.toString(16)}`;

/*
 * What follows a name: "+0x1c/0x40 [module]", gdb's "+28", or perf's "+0x1c (/usr/bin/pump)". A link
 * adds "~2" for the second function of one name and size.
 */
const OFFSET = /(?: \+ |\+)(0x[0-9a-f]+|\d+)\b(?:\/0x([0-9a-f]+))?(?:~(\d+)| \[([\w-]+)| ?\((?:[^()]*\/|\[)?([^()\]]+))?/gi;
/* What follows a name that has no offset, in "<drain>:", perf's "drain (pump)" and gdb's "drain (n=1)". */
const AFTER_NAME = />| \(/g;
/* What a name may follow in a line. */
const BEFORE_NAME = /[\s<(/]|\b[0-9a-f]{4}:/gi;
/* What ends "RIP: 0010:drain", "pc : drain" or "[<ffffffff81000000>]". */
const LAST_WORD = /(?:^|[\s(<]|\b[0-9a-f]{4}:|\[<)([\w.$@]+)(?:>\])?$/i;

const moduleOf = file => baseName(file).replace(/\.ko\b.*/, '').replaceAll('-', '_');

class Place {
	name;
	offset = null;
	size = null;
	address = null;
	nth = 0;

	constructor(catalogue, typed) {
		const text = typed.trim();

		Object.assign(this, { catalogue, name: text });
		if (catalogue.named(text).length)
			this.#readAddress(text); /* a function without a symbol is named by its address */
		else if (!this.#readOffset(text))
			this.#readWithoutOffset(text);
	}

	/* The longest name of a function that the text ends in, since a name may have blanks. */
	#nameAtEnd(text) {
		const tails = [...text.matchAll(BEFORE_NAME)].map(match => text.slice(match.index + match[0].length));

		return [text, ...tails].find(tail => this.catalogue.named(tail).length);
	}

	/* Of several places in a line, it takes the first that the page has. */
	#readOffset(text) {
		const matches = [...text.matchAll(OFFSET)].filter(({ index }) => index && text[index - 1] !== '<').slice(0, 8);
		const headOf = ({ index }) => text.slice(0, index);
		const match = matches.find(each => this.#nameAtEnd(headOf(each))) ?? matches[0];

		if (!match)
			return false;

		const [, offset, size, nth = 0, module, file] = match, head = headOf(match);

		Object.assign(this, { offset: BigInt(offset.toLowerCase()), size: size ? fromHex(size) : null, nth: Number(nth) });
		this.name = this.#nameAtEnd(head) ?? LAST_WORD.exec(head)?.[1] ?? head;
		this.module = module ?? (file && moduleOf(file));
		return true;
	}

	#readAddress(word) {
		if (/^(?=.*\d)(0x)?[0-9a-f]+$/i.test(word))
			this.address = fromHex(word.replace(/^0x/i, ''));
	}

	/* "=> 0x401136 <+28>:" has an address. In a program that was moved, only the name is of use. */
	#readWithoutOffset(text) {
		const addresses = (text.match(/\b0x[0-9a-f]+\b|\b[0-9a-f]{4,16}\b/gi) ?? []).map(each => fromHex(each.replace(/^0x/i, '')));
		const name = [...text.matchAll(AFTER_NAME)].slice(0, 32).reverse()
			.map(({ index }) => this.#nameAtEnd(text.slice(0, index))).find(Boolean);
		const functions = name ? this.catalogue.named(name) : /\s/.test(text) ? this.catalogue.functions : [];

		this.name = name ?? text;
		this.address = addresses.find(each => functions.some(fn => holds(fn, each))) ?? null;
		if (!name && this.address === null)
			this.#readAddress(LAST_WORD.exec(text)?.[1] ?? text);
	}

	/* Whether it may be only a part of a name. */
	get isPartial() {
		return this.offset === null && !(this.address !== null && /0x/i.test(this.name));
	}

	/* A kernel counts the padding up to the next symbol into a function's size. */
	#fits(fn) {
		if (this.size === null || this.size === fn.size)
			return true;

		const end = fn.origin + this.size, padding = this.size - fn.size;

		return padding > 0n && padding < WIDEST_PADDING && padding < (end & -end) &&
			!this.catalogue.functions.some(other => isSameSpace(fn, other) && !other.name.startsWith('0x') &&
							       other.origin >= fn.end && other.origin < end);
	}

	#rank(fn) {
		return (this.#fits(fn) ? 8 : 0) + (moduleOf(fn.file ?? '') === this.module ? 4 : 0) +
			(fn.size === this.size || holds(fn, this.address) ? 2 : 0) + (this.offset < fn.size ? 1 : 0);
	}

	/* The functions that it may mean, the likeliest first. */
	candidates() {
		const named = this.catalogue.named(this.name).sort((a, b) => this.#rank(b) - this.#rank(a));

		return [...new Set([...named.slice(this.nth - 1, this.nth), ...named,
				    ...this.catalogue.functions.filter(fn => holds(fn, this.address))])];
	}

	offsetIn(fn) {
		return holds(fn, this.address) ? this.address - fn.origin : this.offset;
	}

	#misfit(fn, row) {
		const offset = this.offsetIn(fn);

		if (!this.#fits(fn))
			return `The size is ${hex(fn.size)} here, not ${hex(this.size)}`;
		/* A call that ends a function returns to just past it. */
		if (offset === null || offset === fromHex(row.offset) || (offset === fn.size && row.kind === 'call'))
			return '';
		return offset >= fn.size ? `+${hex(offset)} is past the end, at +${hex(fn.size)}` :
			`+${hex(offset)} is inside the instruction at +0x${row.offset}`;
	}

	/* What to tell a reader who is shown `row` for it, the last that starts at or before it; or ''. */
	warning(fn, row) {
		const misfit = this.#misfit(fn, row);

		return misfit ? `${misfit}; is this from another build?` : this.#ambiguity(fn);
	}

	#ambiguity(fn) {
		const equals = this.candidates().filter(other => this.#rank(other) === this.#rank(fn));

		return equals.length > 1 && !this.nth && this.offsetIn(fn) !== null ?
			`${equals.length} functions fit; this is ${whichOf(fn)}` : '';
	}
}

/* What tells a function from the others of its name. */
function whichOf(fn) {
	const place = fn.section && fn.section !== '.text' ? `${fn.section}+` : '';

	return `${fn.file ? `${baseName(fn.file)} ` : ''}${place}${hex(fn.origin)}/${hex(fn.size)}`;
}

/* A link that leads back to this row, whichever functions share the name. */
function linkTo(catalogue, fn, row) {
	const namesakes = catalogue.named(fn.name);
	const twins = namesakes.filter(each => each.size === fn.size);

	return `#${encodeURIComponent(fn.name)}+0x${row.offset}` +
		`${namesakes.length > 1 ? `/${hex(fn.size)}` : ''}${twins.length > 1 ? `~${twins.indexOf(fn) + 1}` : ''}`;
}

