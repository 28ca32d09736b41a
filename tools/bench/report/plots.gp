# SPDX-License-Identifier: GPL-2.0 OR MIT
# Draws the plots: gnuplot -c plots.gp RESULTS FOLDER

subjects = "ktrigger ktrigger-callback ktrigger-process timerfd posix io_uring" \
	." libev libuv libevent sd-event"
colours = "#c1121f #f77f00 #b5179e #023e8a #0096c7 #5a189a #2b9348 #80b918" \
	." #6c584c #6c757d"

rows(mode, workload, subject) = sprintf("<awk '$1 == \"%s\" && $2 == \"%s\"" \
	." && $4 == \"%s\" { print $3, $6 }' %s", mode, workload, subject, ARG1)
measured(mode, workload, subject) = \
	words(system(rows(mode, workload, subject)[2:])) > 0
# The figure at one size, or NaN.
at(workload, subject, n) = (text = system(rows("counted", workload, subject)[2:] \
	.sprintf(" | awk '$1 == %d { print $2 }'", n)), text eq "" ? NaN : text + 0)

set terminal svg size 760,420 font "sans-serif,13" background "white" noenhanced
set logscale xy
set grid linecolor "#dddddd" linetype 1
set border 3
set tics nomirror
unset mxtics
unset mytics
set key outside right top Left reverse
set format xy "%.0s%c"
do for [i = 1:words(subjects)] {
	set style line i linecolor rgb word(colours, i) \
		linewidth (i <= 3 ? 3 : 1.5) pointtype (i <= 3 ? 7 : 6) pointsize 0.6
}

files = "life burst-first life-native"
modes = "counted counted native"
workloads = "life burst-first life"
array titles[3] = ["A timer's life: add, move and fire (counted)", \
	"Lateness of the first firing of a burst (counted)", \
	"A timer's life in real time"]
array units[3] = ["instructions", "seconds, at 1 ns an instruction", "ns"]
set xlabel "timers"
set xrange [10:1e7]
do for [p = 1:3] {
	present = ""
	do for [i = 1:words(subjects)] {
		if (measured(word(modes, p), word(workloads, p), word(subjects, i))) {
			present = present.sprintf(" %d", i)
		}
	}
	if (present ne "") {
		set output ARG2."/".word(files, p).".svg"
		set title titles[p]
		set ylabel units[p]
		plot for [i in present] rows(word(modes, p), word(workloads, p), \
			word(subjects, i + 0)) using 1:($2 * (p == 2 ? 1e-9 : 1)) \
			with linespoints linestyle i + 0 title word(subjects, i + 0)
	}
}

set print $points
do for [i = 1:words(subjects)] {
	cost = at("life", word(subjects, i), 1000000)
	late = at("steady-p99", word(subjects, i), 100000)
	if (cost > 0 && late > 0) {
		print sprintf("%g %g %d", cost, late / 1e9, i)
	}
}
unset print
if (|$points| > 0) {
	set output ARG2."/cost-lateness.svg"
	set title "Cheap and punctual is the lower left corner (counted)"
	set xlabel "instructions for a timer's life, among a million"
	set ylabel "steady p99 lateness, seconds"
	set xrange [100:1e8]
	set yrange [1e-6:10]
	plot for [p = 1:|$points|] $points every ::p - 1::p - 1 using 1:2 \
		with points linestyle word($points[p], 3) + 0 pointtype 7 \
		pointsize 1.1 title word(subjects, word($points[p], 3) + 0)
}
