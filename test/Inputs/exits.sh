#!/bin/sh
# usage: exits.sh STATUS COMMAND...
# Succeeds if the command ends with that status. Its stderr goes to stdout.
wanted=$1
shift
"$@" 2>&1
test $? = "$wanted"
