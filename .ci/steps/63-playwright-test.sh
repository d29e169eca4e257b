npm run test:playwright
