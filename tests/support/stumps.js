// Models of one split on the first feature, whose leaves are 1 (left) and 2, in other libraries' formats.

/** Missing values go right. `tree` overrides the tree's arrays. */
export const xgboostStump = ({
  threshold = 0.5,
  leaves = [1, 2],
  base = "0",
  objective = "reg:squarederror",
  targets = 1,
  features = 1,
  names = [],
  tree = {},
} = {}) => ({
  learner: {
    feature_names: names,
    learner_model_param: { base_score: base, num_feature: `${features}`, num_target: `${targets}` },
    objective: { name: objective },
    gradient_booster: {
      name: "gbtree",
      model: {
        gbtree_model_param: {},
        tree_info: [0],
        trees: [
          {
            tree_param: {},
            left_children: [1, -1, -1],
            right_children: [2, -1, -1],
            split_indices: [0, 0, 0],
            split_conditions: [threshold, ...leaves],
            default_left: [0, 0, 0],
            loss_changes: [8, 0, 0],
            sum_hessian: [4, 1, 3],
            ...tree,
          },
        ],
      },
    },
  },
});

export const lightGbmStump = ({ threshold = 0.5, decision = 2 } = {}) => `tree
num_class=1
max_feature_idx=0
objective=regression
feature_names=x
feature_infos=[0:1]

Tree=0
num_leaves=2
num_cat=0
split_feature=0
split_gain=8
threshold=${threshold}
decision_type=${decision}
left_child=-1
right_child=-2
leaf_value=1 2
leaf_count=1 3

end of trees
`;
