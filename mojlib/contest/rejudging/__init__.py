"""Finding a faulty problem, grading its runs again, and the record that settles an appeal."""
