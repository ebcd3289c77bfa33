#!/bin/sh
echo hello
exit "${GREETING_STATUS:-0}"
