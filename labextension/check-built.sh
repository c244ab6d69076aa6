#!/bin/sh
# After a build: fails if it differs from the one that git has.
stale=$(git diff --relative --name-only -- built && git ls-files --others -- built) || exit
[ -z "$stale" ] && exit
echo "labextension/built is stale. Run 'npm run --prefix labextension build', and commit:" >&2
echo "$stale" >&2
exit 1
