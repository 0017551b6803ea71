"""The standard library's and NumPy's interfaces, each on a child of one generator."""

import pickle

import hashrand

rng = hashrand.Generator(42)

dealer = rng.to_random(preload=True)
deck = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]
saved = dealer.getstate()
hand = dealer.sample(deck, 5)
dealer.setstate(saved)
print("hand:", *hand, "| dealt again:", dealer.sample(deck, 5) == hand)

numpy_rng = rng.to_numpy()
twin = pickle.loads(pickle.dumps(numpy_rng))
weights = numpy_rng.dirichlet([1, 2, 3])
print("weights:", weights, "| from its pickle:", (twin.dirichlet([1, 2, 3]) == weights).all())
