"""What quizzes and worksheets ask, and the variants that students get."""
