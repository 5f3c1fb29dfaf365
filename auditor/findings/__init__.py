"""What an audit leaves behind: the records and their files, the verdict rule, and the wording."""
