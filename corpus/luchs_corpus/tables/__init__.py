"""CSV, TSV, workbooks and DataFrames: their rows as records, and the same table with its blanks filled."""
