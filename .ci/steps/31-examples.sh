# apt: chromium
# Those that are tests run with the tests.
for example in examples/*.ts; do
  [[ $example == *.test.ts ]] || npx tsx "$example"
done
# This one only describes a batch, which the command runs.
node bin/preact-sdk.js eval examples/evaluate.ts --folder "$(mktemp -d)" | grep '^recovery on  *100.0%'
