svm:
  sklearn: sklearn.svm.LinearSVC
  tool: svm
  random: false
  probabilities: false
  takes_aligned: true
  min_types: 2
  citation: &scikit-learn "Pedregosa et al. 2011, Journal of Machine Learning Research 12:2825"

logistic:
  sklearn: sklearn.linear_model.LogisticRegression
  params: {max_iter: 1000}
  tool: logistic
  random: false
  probabilities: true
  takes_aligned: true
  min_types: 2
  citation: *scikit-learn

knn:
  sklearn: sklearn.neighbors.KNeighborsClassifier
  params: {n_neighbors: 9}
  features: pca
  tool: knn
  random: true # scikit-learn finds the components by a random search
  probabilities: true
  takes_aligned: true
  min_reference_cells: 9
  citation: *scikit-learn

mlp:
  sklearn: sklearn.neural_network.MLPClassifier
  tool: mlp
  random: true
  probabilities: true
  takes_aligned: true
  min_types: 2
  citation: *scikit-learn
