# apt: chromium
# Those that are tests run with the tests.
for example in examples/*.ts; do
  [[ $example == *.test.ts ]] || npx tsx "$example"
done
