"""Write what comes of grading: sheets, feedback pages and the class report."""
