output_dir: run
model: {word_embedding_size: 4, char_embedding_size: 3, char_hidden_size: 3, hidden_size: 4, mention_hidden_size: 2, type_hidden_size: 3, dropout: 0.1}
train: [{paths: notes.jsonl}]
hold_out: 0.25
window_words: 16
training: {max_steps: 12, per_device_train_batch_size: 4, learning_rate: 0.05, eval_steps: 6, save_steps: 6, use_cpu: true, load_best_model_at_end: false}
