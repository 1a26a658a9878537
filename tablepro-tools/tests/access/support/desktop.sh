#!/bin/sh
# Stands in for xdg-open and xdg-mime: writes down its arguments.
printf '%s\n' "$*" >>"$HOME/asked"
