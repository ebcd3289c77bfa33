; RUN: %prove %s
; Values that change only from one run of lanes to the next (LaneValues.cpp), a
; block whose threads each stand for one run (Shuffles.cpp), and slabs (Slabs.cpp).

; A run has 2^low lanes. It starts at first, and this is lane k of it.
(declare-const low (_ BitVec 32)) (declare-const first (_ BitVec 32))
(declare-const k (_ BitVec 32)) (declare-const c (_ BitVec 32))
(define-fun run () (_ BitVec 32) (bvshl #x00000001 low))
(define-fun within ((v (_ BitVec 32))) (_ BitVec 32) (bvand v (bvsub run #x00000001)))
(define-fun aligned ((v (_ BitVec 32))) Bool (= (within v) #x00000000))
(define-fun in-run () Bool (and (bvule low #x00000004) (aligned first) (bvult k run)))
(define-fun lane () (_ BitVec 32) (bvadd first k))

; Each twin drops the condition on c.
(define-fun shifts ((wrong Bool)) Bool
  (=> (and in-run (or wrong (bvuge c low)))
      (and (= (bvlshr lane c) (bvlshr first c)) (= (bvashr lane c) (bvashr first c)))))
(define-fun mask-of-zeros ((wrong Bool)) Bool
  (=> (and in-run (or wrong (aligned c))) (= (bvand lane c) (bvand first c))))
(define-fun mask-of-ones ((wrong Bool)) Bool
  (=> (and in-run (or wrong (aligned (bvnot c)))) (= (bvand lane c) (bvadd (bvand first c) k))))
(define-fun below ((wrong Bool)) Bool
  (=> (and in-run (or wrong (aligned c)))
      (and (= (bvult lane c) (bvult first c)) (= (bvslt lane c) (bvslt first c)))))
(define-fun up-to ((wrong Bool)) Bool
  (=> (and in-run (or wrong (aligned (bvadd c #x00000001))))
      (and (= (bvule lane c) (bvule first c)) (= (bvsle lane c) (bvsle first c)))))
(define-fun low-8 ((v (_ BitVec 32))) (_ BitVec 8) ((_ extract 7 0) v))
(define-fun quotient-at-8-bits ((wrong Bool)) Bool
  (=> (and in-run (or wrong (aligned c)) (distinct (low-8 c) #x00))
      (= (bvudiv (low-8 lane) (low-8 c)) (bvudiv (low-8 first) (low-8 c)))))

; Old thread `lane` is lane k of new thread first >> low. A butterfly by c moves
; the high bits between threads, and the low ones between a thread's own lanes.
; The twin forgets the low ones.
(define-fun thread ((v (_ BitVec 32))) (_ BitVec 32) (bvlshr v low))
(define-fun butterfly ((wrong Bool)) Bool
  (let ((source (bvxor lane c)))
    (=> in-run
        (and (= (thread source) (bvxor (thread first) (thread c)))
             (= (within source) (ite wrong k (bvxor k (within c))))))))

; A shuffle down carries into the next thread, and stays in a warp of 2^w lanes
; just if the new thread stays in its part of one. The twin forgets the carry.
(declare-const w (_ BitVec 32))
(define-fun down ((wrong Bool)) Bool
  (let ((source (bvadd lane c)) (warp (bvshl #x00000001 w))
        (ahead (thread (ite wrong c (bvadd k c)))))
    (=> (and in-run (bvuge w low) (bvule w #x00000006) (bvult first warp) (bvult c warp))
        (and (= (thread source) (bvadd (thread first) ahead))
             (= (within source) (within (bvadd k c)))
             (= (bvult source warp) (bvult (bvadd (thread first) ahead) (thread warp)))))))

; A dividend that grows by a multiple of the divisor adds that multiple to the
; quotient, if it does not wrap. The twin lets it.
(declare-const x (_ BitVec 8)) (declare-const d (_ BitVec 8)) (declare-const m (_ BitVec 8))
(define-fun wide ((v (_ BitVec 8))) (_ BitVec 16) ((_ zero_extend 8) v))
(define-fun slab-at-8-bits ((wrong Bool)) Bool
  (=> (and (distinct d #x00) (bvult x #x80) (or wrong (bvule (bvmul (wide m) (wide d)) #x0040)))
      (= (bvudiv (bvadd x (bvmul m d)) d) (bvadd (bvudiv x d) m))))
; A mask of its low bits does not change. The twin takes any step.
(define-fun slab-mask ((wrong Bool)) Bool
  (=> (and (bvult low #x0000001f) (or wrong (aligned c))) (= (within (bvadd first c)) (within first))))
