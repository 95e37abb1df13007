import logging

# dliswriter warns of every unit that is not on its own short list.
logging.getLogger("dliswriter").setLevel(logging.ERROR)
