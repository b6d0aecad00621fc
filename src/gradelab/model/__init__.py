"""The plain data that the other folders share: results, grades and limits."""
