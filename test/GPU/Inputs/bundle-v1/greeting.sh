#!/bin/sh
echo "$1"
exit "${GREETING_STATUS:-0}"
