"""An encoder of a few kilobytes with random weights, built on the spot."""

import string

from conftest import toy_scenes


def build_tiny_encoder(folder, seed=0):
    """Saves it in the folder, and returns that as a string for `--set encoder=`."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    texts = [turn["text"] for scene in toy_scenes() for turn in scene["utterances"]]
    words = {word.strip(string.punctuation) for word in " ".join(texts).lower().split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
    pieces += sorted(words | {"ada", "bo", "cy", "sighs"})
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=66,
        initializer_range=0.1,
    )
    torch.manual_seed(seed)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def tiny_settings(folder):
    """With these, it learns the toy data of conftest.py in about a second."""
    return {"encoder": build_tiny_encoder(folder), "learning_rate": 0.01, "epochs": 6}
