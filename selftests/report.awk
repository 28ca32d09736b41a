# SPDX-License-Identifier: GPL-2.0 OR MIT
# Sums up logs of TAP output, in which each program stands between
#	@@ begin PLACE NAME
#	@@ end STATUS SECONDS
# A guest's log closes with "@@ guest KERNEL STATUS", the VM's own verdict.
# Only a plain "ok" passes: a skip, a wrong plan or a bad exit status fails.

function fail(why) {
	failures[++failed] = name ": " why
}

function finish(status, seconds) {
	if (status == "lost")
		fail("never finished")
	else if (status != 0 && failed == failed_before)
		fail(status == 124 ? "timed out" : "exit status " status)
	else if (plan == "")
		fail("no plan")
	else if (plan != seen)
		fail("planned " plan " tests, ran " seen)
	else if (!seen)
		fail("no tests")

	if (failed > failed_before)
		printf "---- %s\n%s----\n", name, output
	printf "%s  %s (%d tests, %d s)\n",
	       (failed > failed_before ? "FAIL" : "ok  "), name, seen, seconds
	running = 0
	output = ""
}

function abandon() {
	if (running)
		finish("lost", 0)
}

FNR == 1 { abandon() }

/^@@ begin / {
	abandon()
	name = $3 " " $4
	running = 1
	failed_before = failed + 0
	seen = 0
	plan = output = ""
	next
}

/^@@ end / { finish($3, $4); next }

/^@@ guest / {
	abandon()
	if ($4 != 0) {
		name = $3 " guest"
		fail("exit status " $4)
		printf "---- %s\n%s----\nFAIL  %s\n", name, output, name
	}
	output = ""
	next
}

/./ { output = output $0 "\n" }
!running { next }

/^1\.\.[0-9]+/ { plan = substr($1, 4) + 0 }
/^Bail out!/ { fail($0) }

/^(not )?ok( |$)/ {
	seen++
	if (/^not/ || toupper($0) ~ /# *(SKIP|TODO|XFAIL)/)
		fail($0)
	else
		passed++
}

END {
	abandon()
	if (!passed && !failed) {
		name = "suite"
		fail("no tests were run")
	}
	for (i = 1; i <= failed; i++)
		print "failed: " failures[i]
	printf "%d passed, %d failed\n", passed, failed
	exit failed > 0
}
