#!/bin/sh
# Runs a kernel before and after gpuidx on the CPU. Fails if the results differ,
# and also if the launch proves nothing: it writes nothing, or is undefined.
report=$(gpuidx-run --device=cpu --no-device-libs "$@" 2>&1)
status=$?
echo "$report"
case $report in
*"changed none"* | *undefined*) exit 1 ;;
esac
exit $status
