# Reads xanno's JSON, and prints for each row the values of those `keys` that it has. jq could do
# this, but takes thirty times as long to start. A line that is no JSON object is an error.
BEGIN {
	count = split(keys, wanted, " ")
	string = "\"([^\"\\\\]|\\\\.)*\""
	value = "^(" string "|[-.0-9]+|true|\\[(" string "|[^]\"])*\\]|[{](" string "|[^}\"])*[}])"
	escaped["n"] = "\n"
	escaped["r"] = "\r"
	escaped["t"] = "\t"
}

# Cuts what the pattern matches off the start of `rest`.
function take(pattern,    taken) {
	if (!match(rest, pattern)) {
		print "not a record: " $0 >"/dev/stderr"
		exit 1
	}
	taken = substr(rest, 1, RLENGTH)
	rest = substr(rest, RLENGTH + 1)
	return taken
}

# A string loses its quotes and escapes, and a fraction its last zeros.
function shown(text,    plain, at, letter) {
	if (text !~ /^"/) {
		while (text !~ /"/ && match(text, /[.][0-9]+/)) {
			plain = plain substr(text, 1, RSTART + RLENGTH - 1)
			text = substr(text, RSTART + RLENGTH)
			sub(/[.]?0+$/, "", plain)
		}
		return plain text
	}
	text = substr(text, 2, length(text) - 2)
	while ((at = index(text, "\\"))) {
		letter = substr(text, at + 1, 1)
		plain = plain substr(text, 1, at - 1) (letter in escaped ? escaped[letter] : letter)
		text = substr(text, at + 2)
	}
	return plain text
}

{
	split("", values)
	rest = $0
	for (opening = "^[{]"; rest != "}"; opening = "^,") {
		key = take(opening "\"[a-z_]+\":")
		values[substr(key, 3, length(key) - 4)] = take(value)
	}
	line = separator = ""
	for (i = 1; i <= count; i++) {
		if (wanted[i] in values) {
			line = line separator shown(values[wanted[i]])
			separator = " "
		}
	}
	print line
}
