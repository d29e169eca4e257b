npm run test:command
