/** The first key of each advisory lock. They spell "Rep" and a number, to keep clear of other programs'. */
export const LOCKS = {
  localCluster: 0x52657000,
  migrations: 0x52657001,
  userBucket: 0x52657002,
  models: 0x52657003,
  erasure: 0x52657004,
  pages: 0x52657010,
} as const;
