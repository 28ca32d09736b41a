# SPDX-License-Identifier: GPL-2.0 OR MIT
# Reads bench.tsv, the targets and a page of the manual, and prints that page
# with a fresh table after each of these markers, up to <!-- end -->:
#
#   <!-- table MODES WORKLOADS SIZES -->   a column for each workload and size
#   <!-- shapes MODE -->                   each shape over its control
#   <!-- others -->                        rows that no table above has shown
#   <!-- targets -->, <!-- missed -->      all targets, or those not met
#   <!-- headline -->                      ktrigger beside the best of its peers
#   <!-- runs -->                          the file named by -v runs
#
# With -v bare=1 it prints only the tables, under their headings. With
# -v whole=1 it fails if a target was not run.

function grouped(number,    text, tail) {
	text = sprintf("%.0f", number)
	for (tail = ""; length(text) > 3; text = substr(text, 1, length(text) - 3))
		tail = "," substr(text, length(text) - 2) tail
	return text tail
}

function rounded(number) {
	return number >= 100 ? grouped(number) : sprintf("%.3g", number)
}

function shown(number, of) {
	if (of == "bytes")
		return grouped(number) " B"
	if (of != "ns")
		return of == "instructions" ? grouped(number) : rounded(number) " " of
	if (number >= 1e6)
		return rounded(number / 1e6) " ms"
	return number >= 1e3 ? rounded(number / 1e3) " us" : rounded(number) " ns"
}

function figure(key) {
	used[key] = 1
	return shown(value[key], unit[key])
}

function short_size(n) {
	return n >= 1e6 ? n / 1e6 "M" : n >= 1e3 ? n / 1e3 "k" : n
}

# A line of the table in the making, its cells joined by "|".
function put(text,    cells, i) {
	columns = split(text, cells, "|")
	lines++
	for (i = 1; i <= columns; i++) {
		cell[lines, i] = cells[i]
		if (length(cells[i]) > width[i])
			width[i] = length(cells[i])
	}
}

# The first `left` columns hold words, and the others numbers.
function flush(left, empty,    line, i, text, rule) {
	if (lines < 2)
		print empty
	for (line = 1; lines > 1 && line <= lines; line++) {
		text = rule = "|"
		for (i = 1; i <= columns; i++) {
			text = text sprintf(" %" (i <= left ? "-" : "") width[i] "s |",
					    cell[line, i])
			rule = rule sprintf("%" (width[i] + 2) "s|", i <= left ? "" : ":")
		}
		print text
		gsub(/ /, "-", rule)
		if (line == 1)
			print rule
	}
	lines = 0
	split("", width)
}

function table(mode_list, workload_list, size_list,    modes, names, sizes, m, w, z, keys, count, i, j, s, text, any) {
	m = split(mode_list, modes, ",")
	w = split(workload_list, names, ",")
	z = split(size_list, sizes, ",")
	text = "subject"
	for (i = 1; i <= w; i++)
		for (j = 1; j <= z; j++) {
			keys[++count] = names[i] SUBSEP sizes[j]
			text = text "|" (z == 1 ? names[i] : (w > 1 ? names[i] " " : "") short_size(sizes[j]))
		}
	put(text)
	for (j = 1; j <= m; j++)
		for (s = 1; s <= subject_count; s++) {
			text = subjects[s] (m > 1 ? " (" modes[j] ")" : "")
			for (any = i = 0; ++i <= count;) {
				text = text "|"
				if ((modes[j], keys[i], subjects[s]) in value) {
					text = text figure(modes[j] SUBSEP keys[i] SUBSEP subjects[s])
					any = 1
				}
			}
			if (any)
				put(text)
		}
	flush(1, "Not measured.")
}

function shapes(mode,    i, part, control, across, down, seen, a, d, cells, j, text) {
	for (i = 1; i <= row_count; i++) {
		split(rows[i], part, SUBSEP)
		control = mode SUBSEP part[2] "-control" SUBSEP part[3] SUBSEP part[4]
		if (part[1] != mode || !(control in value))
			continue
		if (!seen[part[2]]++)
			down[++d] = part[2]
		if (!seen[part[4]]++)
			across[++a] = part[4]
		cells[part[2], part[4]] = figure(rows[i]) " / " figure(control)
	}
	for (i = 0; i <= d; i++) {
		text = i ? down[i] : "shape / control"
		for (j = 1; j <= a; j++)
			text = text "|" (i ? cells[down[i], across[j]] : across[j])
		put(text)
	}
	flush(1, "Not measured.")
}

function others(    i, part) {
	put("subject|workload|mode|n|figure")
	for (i = 1; i <= row_count; i++) {
		split(rows[i], part, SUBSEP)
		if (!(rows[i] in used) && !(part[2] in tabled))
			put(part[4] "|" part[2] "|" part[1] "|" grouped(part[3]) "|" figure(rows[i]))
	}
	flush(3, "Not measured.")
}

# Returns the key of the least figure that `text` names, if all were measured.
function reference(text, mode, workload, subject,    word, names, count, i, key, best) {
	split(text, word, " ")
	sub(/=/, workload, word[1])
	sub(/=/, subject, word[3])
	count = split(word[3], names, ",")
	for (i = 1; i <= count; i++) {
		key = mode SUBSEP word[1] SUBSEP word[2] SUBSEP names[i]
		if (!(key in value))
			return ""
		if (i == 1 || value[key] < value[best]) {
			best = key
			against = names[i] != subject ? names[i] : word[1] != workload ? "control" : "at " short_size(word[2])
		}
	}
	return best
}

function best_of(names, workload, n,    key) {
	key = reference("= " n " " names, "counted", workload)
	return key == "" ? "not run" : figure(key)
}

function contest(label, workload, n) {
	put(label "|" best_of("ktrigger", workload, n) \
	    "|" best_of("timerfd,posix,io_uring", workload, n) \
	    "|" best_of("libev,libuv,libevent,sd-event", workload, n))
}

function headline() {
	put("|ktrigger|Kernel's best|Libraries' best")
	contest("Instructions to add, in batches", "add", 1000000)
	contest("To move", "move", 1000000)
	contest("To cancel", "cancel", 1000000)
	contest("For a whole life: add, move, fire", "life", 1000000)
	contest("Lateness of the first of a burst", "burst-first", 1000000)
	contest("Lateness at 100,000 firings a second, p99", "steady-p99", 100000)
	contest("Memory for each", "memory", 1000000)
	flush(1)
}

function judge(part, mode, workload, n, subject, missed_only,    key, base, fraction, limit, text, ratio) {
	key = mode SUBSEP workload SUBSEP n SUBSEP subject
	base = 4 in part ? reference(part[4], mode, workload, subject) : key
	text = part[1] "|" subject "|" workload
	if (!(key in value) || base == "") {
		unmeasured++
		if (!missed_only)
			put(text "|not run||||")
		return
	}
	limit = split(part[3], fraction, "/") == 2 ? fraction[1] / fraction[2] : part[3] + 0
	if (4 in part) {
		ratio = value[key] / (value[base] ? value[base] : 0.1)
		against = against " " shown(value[base], unit[base])
	} else {
		ratio = value[key] / limit
		against = shown(limit, unit[key])
		limit = 1
	}
	verdicts[ratio <= limit]++
	if (ratio > limit || !missed_only)
		put(text "|" (ratio <= limit ? "met" : "MISSED") "|" shown(value[key], unit[key]) "|" against "|" sprintf("%.3f|%.3f", ratio, limit))
}

function targets(missed_only,    t, part, word, names, who, w, s, i, j) {
	verdicts[0] = verdicts[1] = unmeasured = 0
	put("target|subject|workload|result|figure|against|ratio|limit")
	for (t = 1; t <= target_count; t++) {
		split(target[t], part, / \| /)
		split(part[2], word, " ")
		w = split(word[2], names, ",")
		s = split(word[4], who, ",")
		for (j = 1; j <= s; j++)
			for (i = 1; i <= w; i++)
				judge(part, word[1], names[i], word[3], who[j], missed_only)
	}
	flush(4, "None of those that were run.")
	if (!missed_only)
		printf "\n%d met, %d missed, %d not run.\n", verdicts[1], verdicts[0], unmeasured
}

# Keeps the subjects in order, with ktrigger's interfaces before the peers.
function add_subject(name,    i) {
	rank[name] = (name ~ /^ktrig/ ? "a" : "b") name
	for (i = ++subject_count; i > 1 && rank[subjects[i - 1]] > rank[name]; i--)
		subjects[i] = subjects[i - 1]
	subjects[i] = name
}

function generate(    line, names, i) {
	if ($2 == "table") {
		table($3, $4, $5)
		for (i = split($4, names, ","); i; i--)
			tabled[names[i]] = 1
	} else if ($2 == "shapes") {
		shapes($3)
	} else if ($2 == "others") {
		others()
	} else if ($2 == "headline") {
		headline()
	} else if ($2 == "runs") {
		while ((getline line <runs) > 0)
			print line
	} else {
		targets($2 == "missed")
	}
}

FILENAME == ARGV[1] && FNR > 1 {
	rows[++row_count] = $1 SUBSEP $2 SUBSEP $3 SUBSEP $4
	unit[rows[row_count]] = $5
	value[rows[row_count]] = $6 + 0
	if (!($4 in rank))
		add_subject($4)
}

FILENAME == ARGV[2] && /^[^#]/ {
	target[++target_count] = $0
}

FILENAME != ARGV[3] {
	next
}

/^#+ / {
	heading = $0 "\n\n"
}

/^<!-- end -->$/ {
	stale = 0
}

!stale && !bare {
	print
}

/^<!-- (table|shapes|others|targets|missed|headline|runs) .*-->$/ {
	printf "%s", bare ? heading : "\n"
	generate()
	print ""
	heading = ""
	stale = 1
}

END {
	if (whole && unmeasured) {
		print "bench: " unmeasured " targets were not run; the manual needs a whole `make bench`" >"/dev/stderr"
		exit 1
	}
}
