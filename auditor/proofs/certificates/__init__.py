"""Following a polynomial certificate with the rules of the logic.

No step of a certificate gets a line of its own. Each step gives its *support*: the instances of lemmas from which
linear arithmetic can see it. One call to arithmetic then shows a whole case, and one more shows each sum in it.
"""
