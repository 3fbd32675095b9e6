"""Short abstracts written for the tests."""

ABSTRACTS = [
    "Streptozotocin (STZ) was given to rats in citrate buffer. STZ raised blood glucose, and metformin lowered it.",
    "We reduced 4-nitrobenzaldehyde with NaBH4 in methanol, and washed the product with ethyl acetate and brine.",
    "Green tea holds catechins, caffeine and L-theanine. Boiling destroyed a third of its ascorbic acid.",
    "TiO2 films doped with nitrogen degraded methylene blue faster than ZnO did. Graphene oxide helped little.",
    "Patients on warfarin bled more often when they also took aspirin or ibuprofen, but not paracetamol.",
    "The committee met twice, and reached no decision.",
    "Cells made nitric oxide from L-arginine. The release of Ca2+ fell after 10 µM verapamil, as did ATP.",
]
