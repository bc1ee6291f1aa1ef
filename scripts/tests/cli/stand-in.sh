#!/bin/sh
# Stands in for the clipboard tool or browser that it is linked as. It records its arguments and
# its input beside the link, and fails if $FAILING lists its name.
printf %s "$*" >"$0.arguments"
cat >"$0.input"
case " $FAILING " in *" ${0##*/} "*) exit 1 ;; esac
