# apt: git
npm run test:package
