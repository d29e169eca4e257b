# apt: chromium fonts-dejavu-core
npm run setup
npx tsx bench/vision.ts 20
