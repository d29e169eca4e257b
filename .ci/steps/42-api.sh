# If the change is meant, run: npm run api
npx tsx scripts/api-report.ts | diff -u api-report.txt -
