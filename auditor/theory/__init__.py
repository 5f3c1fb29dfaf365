"""The field's definitions, on top of the terms: values, counts and regret; histories, agents and problems."""
