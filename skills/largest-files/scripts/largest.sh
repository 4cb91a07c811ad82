#!/bin/sh
git ls-tree -r --long HEAD | sort -k4,4nr | head -n 10 | cut -c53-
