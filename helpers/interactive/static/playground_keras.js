// Writes the playground's settings as a Keras program.

const VALIDATION_IMAGES = 5000; // the first of MNIST's training images, as in the chapters
const REPORTS = 10;

function dataLines({ images, wrong }) {
  const spoilt = Math.round(wrong * images);
  return [
    "(x, y), _ = keras.datasets.mnist.load_data()",
    'x, y = x[..., None].astype("float32") / 255, y.astype("int32")',
    `x_val, y_val = x[:${VALIDATION_IMAGES}], y[:${VALIDATION_IMAGES}]`,
    `chosen = np.random.permutation(range(${VALIDATION_IMAGES}, len(x)))[:${images}]`,
    "x_train, y_train = x[chosen], y[chosen]",
    wrong && `shifts = np.random.randint(1, 10, ${spoilt})  # to make labels wrong`,
    wrong && `y_train[:${spoilt}] = (y_train[:${spoilt}] + shifts) % 10`,
    "data = tf.data.Dataset.from_tensor_slices((x_train, y_train))",
    `batches = data.shuffle(${images}).batch(100).repeat()  # a new order each pass`,
  ];
}

function modelLines({ depth, width, start, dropout }) {
  const named = { "All zero": "zeros", Xavier: "glorot_normal", He: "he_normal" }[start];
  // An initialiser that layers shared would give them all the same numbers.
  const initialiser = named
    ? `"${named}"`
    : `keras.initializers.RandomNormal(0, ${start.replace("Gaussian ", "")})`;
  const hidden = [
    `for _ in range(${depth}):`,
    `    model.add(layers.Dense(${width}, "relu", kernel_initializer=${initialiser}))`,
    dropout && `    model.add(layers.Dropout(${dropout}))`,
  ];
  return [
    "model = keras.Sequential([keras.Input((28, 28, 1)), layers.Flatten()])",
    ...(depth ? hidden : []),
    `model.add(layers.Dense(10, kernel_initializer=${initialiser}))  # logits`,
  ];
}

function optimiserLines({ optimiser, rate, decay, steps }) {
  const float = Number.isInteger(rate) ? rate.toFixed(1) : rate; // Keras refuses an integer
  const schedule = {
    None: float,
    Exponential: `keras.optimizers.schedules.ExponentialDecay(${float}, ${steps}, 0.01)`,
    Cosine: `keras.optimizers.schedules.CosineDecay(${float}, ${steps})`,
  }[decay];
  const call = { SGD: "SGD(rate)", Momentum: "SGD(rate, momentum=0.9)", Adam: "Adam(rate)" };
  return [`rate = ${schedule}`, `optimizer = keras.optimizers.${call[optimiser]}`];
}

function trainingLines({ steps }) {
  return [
    "loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)",
    'model.compile(optimizer, loss, metrics=["accuracy"])',
    `# ${steps} steps, with a report after every ${
      steps / REPORTS
    }. The batches shuffle themselves.`,
    `history = model.fit(batches, epochs=${REPORTS}, steps_per_epoch=${steps / REPORTS},`,
    "                    validation_data=(x_val, y_val), shuffle=False, verbose=2)",
    'print("Training:", model.evaluate(x_train, y_train, verbose=0, return_dict=True))',
    'print("Validation:", model.evaluate(x_val, y_val, verbose=0, return_dict=True))',
  ];
}

export function kerasProgram(settings) {
  const paragraphs = [
    ["import keras", "import numpy as np", "import tensorflow as tf", "from keras import layers"],
    ["keras.utils.set_random_seed(0)", ...dataLines(settings)],
    modelLines(settings),
    optimiserLines(settings),
    trainingLines(settings),
  ];
  return paragraphs.map((lines) => `${lines.filter(Boolean).join("\n")}\n`).join("\n");
}
