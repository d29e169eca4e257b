npm run typecheck:samples
