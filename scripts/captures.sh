#!/bin/sh
# Remakes the screens, pictures and tables in the README and the manual, from the product itself.
set -eu
cd "$(dirname "$0")/.."
UPDATE_DOCS=1 cargo test --lib -- ui::tests::manual ui::tests::pictures
